import type { Amount } from "../../../schemas/output/keys.ts";

/** `74.50 of 100.00 USD`, `13,998 of 14,400 requests a day`. */
export function describeAmount({ amount, of, unit }: Amount): string {
  const digits = /^[A-Z]{3}$/.test(unit) ? 2 : 0;
  const figure = (value: number) =>
    value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return `${figure(amount)}${of === undefined ? "" : ` of ${figure(of)}`} ${unit}`;
}
