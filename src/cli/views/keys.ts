import type { KeyRow } from "../../../schemas/output/keys.ts";
import { checkKeys } from "../../integrations/keys/check.ts";
import type { Key } from "../../integrations/keys/keyring.ts";
import { keyRow } from "../../integrations/keys/report.ts";
import { describeAmount } from "../../integrations/keys/wording.ts";
import { duration, when } from "../../pool/describe.ts";
import type { Context } from "../context.ts";
import { paint, plain, print } from "../print.ts";
import { withProgress } from "../progress.ts";
import { screenWidth, table } from "../table.ts";

const COLOURS = { ok: "green", low: "yellow", exhausted: "red", invalid: "red", unknown: "dim" } as const;

export async function checkAndReport(keys: readonly Key[], context: Context, spend = false): Promise<KeyRow[]> {
  await withProgress("Asking the providers", () => checkKeys(keys, { ...context, spend }));
  return keys.map((key) => keyRow(context.store, key, context.now()));
}

export async function printKeys(keys: readonly KeyRow[], env: NodeJS.ProcessEnv, now: number): Promise<void> {
  if (keys.length === 0) return print("No keys yet. Add one with `multi-clawd keys add` or `multi-clawd keys import`.");
  const rows = keys.map(({ name, provider, enabled, status, left, refillsAt, checkedAt, note }) => [
    plain(name),
    provider,
    enabled ? paint(COLOURS[status], status) : paint("dim", "disabled"),
    checkedAt === undefined ? "never" : now - checkedAt < 60_000 ? "just now" : `${duration(now - checkedAt)} ago`,
    [left && describeAmount(left), refillsAt && `refills ${when(refillsAt, now)}`, note].filter(Boolean).join("; "),
  ]);
  print(await table(["Key", "Provider", "Status", "Checked", "Left"], rows, screenWidth(env)));
}
