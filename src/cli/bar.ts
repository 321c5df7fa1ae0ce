import { paint } from "./print.ts";

/** A bar filled to a fraction. It is full only at 1 and empty only at 0. */
function bar(fraction: number, cells = 10, colour: "green" | "yellow" | "red" | "cyan" = "cyan"): string {
  const between = Math.min(cells - 1, Math.max(1, Math.round(fraction * cells)));
  const filled = fraction >= 1 ? cells : fraction > 0 ? between : 0;
  return paint(colour, "█".repeat(filled)) + paint("dim", "░".repeat(cells - filled));
}

/** The percentage left, such that it and the percentage shown as used make 100. */
const percentLeft = (used: number) => `${Math.max(0, 100 - Math.floor(used * 100 + 1e-9))}%`;

/** The quota left in a window, as a bar and a percentage. */
export function quotaBar(used: number, cells = 10): string {
  const colour = used >= 0.85 ? "red" : used >= 0.6 ? "yellow" : "green";
  return `${bar(1 - used, cells, colour)} ${percentLeft(used).padStart(4)}`;
}
