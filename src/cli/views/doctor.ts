import type { DoctorReport, Result } from "../../../schemas/output/doctor.ts";
import { paint, plain } from "../print.ts";
import { wrap } from "../table.ts";
import { counted } from "./chain.ts";

const COLOURS = { ok: "green", info: "dim", warn: "yellow", fail: "red" } as const;
const INDENT = " ".repeat(8);

async function drawResult({ level, account, message, fix }: Result, width: number): Promise<string> {
  const text = await wrap(plain(account ? `${account}: ${message}` : message), width - INDENT.length);
  const line = `  ${paint(COLOURS[level], level.padEnd(4))}  ${text.replaceAll("\n", `\n${INDENT}`)}`;
  // A fix is not folded, so that its command can be copied.
  return fix ? `${line}\n${INDENT}${paint("dim", "fix:")} ${plain(fix)}` : line;
}

export async function drawDoctor({ checks }: DoctorReport, width: number): Promise<string> {
  const sections = checks.map(async ({ title, results }) =>
    [paint("bold", title), ...(await Promise.all(results.map((result) => drawResult(result, width))))].join("\n"),
  );
  const count = (level: Result["level"]) =>
    checks.flatMap(({ results }) => results).filter((result) => result.level === level).length;
  const summary = `${counted(count("fail"), "failure")}, ${counted(count("warn"), "warning")}.`;
  return `${(await Promise.all(sections)).join("\n")}\n\n${paint(count("fail") > 0 ? "red" : "green", summary)}`;
}
