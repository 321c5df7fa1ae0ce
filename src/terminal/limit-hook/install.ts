// Our entry among the user's own hooks in an account's settings.json.
import type { Account } from "../../../schemas/config/checked.ts";
import { Fault } from "../../../schemas/fault.ts";
import { asList, asText, dig, isObject, type JsonObject } from "../../../schemas/json.ts";
import type { HookStatus } from "../../../schemas/output/hook.ts";
import { editJson, type JsonEdit, readStrictly } from "../../claude/edit-json.ts";
import { settingsFile } from "../../claude/files.ts";
import { type Self, shellExec } from "../self.ts";

export const ACTIONS = ["notify", "reopen"] as const;
export type Action = (typeof ACTIONS)[number];

const EVENT = ["hooks", "StopFailure"];
const OURS = /exec multi-clawd hook fire --action (\w+)/;

/** A supervised session does not even start Node. */
function hookFor(self: Self, action: Action) {
  const steps = shellExec(self, `hook fire --action ${action}`).join("; ");
  return { type: "command", command: `[ -n "$MULTI_CLAWD_SESSION" ] || (${steps}) || true`, timeout: 60 };
}

function findOurs(settings: JsonObject) {
  for (const [group, entry] of asList(dig(settings, ...EVENT)).entries()) {
    for (const [index, hook] of asList(dig(entry, "hooks")).entries()) {
      const command = asText(dig(hook, "command")) ?? "";
      const action = ACTIONS.find((name) => name === OURS.exec(command)?.[1]);
      if (action) return { path: [...EVENT, group, "hooks", index], command, action };
    }
  }
  return undefined;
}

function installEdits(settings: JsonObject, file: string, hook: ReturnType<typeof hookFor>): JsonEdit[] {
  const ours = findOurs(settings);
  if (ours) return ours.command === hook.command ? [] : [{ path: [...ours.path, "command"], value: hook.command }];
  const { hooks = {} } = settings;
  const groups = dig(hooks, "StopFailure");
  if (!isObject(hooks) || !Array.isArray(groups === undefined ? [] : groups)) {
    throw new Fault(`${file} has hooks in a shape that Claude Code does not read, so it was left alone`, {
      next: "claude doctor",
    });
  }
  return [{ path: [...EVENT, asList(groups).length], value: { matcher: "rate_limit", hooks: [hook] } }];
}

/** What held nothing but our hook goes with it. */
function uninstallEdits(settings: JsonObject): JsonEdit[] {
  const path = findOurs(settings)?.path;
  if (!path) return [];
  const holdsMore = (length: number) => Object.keys(dig(settings, ...path.slice(0, length)) as object).length > 1;
  // The hook in its group, the group in its event, and the event in `hooks`.
  const length = holdsMore(4) ? 5 : holdsMore(2) ? 3 : holdsMore(1) ? 2 : 1;
  return [{ path: path.slice(0, length), value: undefined }];
}

/** Installs the hook, or with no action removes it. Returns whether that changes the file. */
export async function setHook(account: Account, self: Self, action: Action | undefined, { dryRun = false } = {}) {
  const file = settingsFile(account);
  const plan = (settings: JsonObject) =>
    action ? installEdits(settings, file, hookFor(self, action)) : uninstallEdits(settings);
  const isDue = plan((await readStrictly(file)).json).length > 0;
  if (isDue && !dryRun) await editJson(file, plan, { backup: true });
  return isDue;
}

export async function hookStatus(account: Account, self: Self): Promise<HookStatus["accounts"][number]> {
  const place = { account: account.id, file: settingsFile(account) };
  const settings = (await readStrictly(place.file).catch(() => undefined))?.json;
  const ours = settings && findOurs(settings);
  if (!ours) return { ...place, state: settings ? "absent" : "unreadable" };
  const state = ours.command === hookFor(self, ours.action).command ? "installed" : "outdated";
  return { ...place, state: settings.disableAllHooks === true ? "silenced" : state, action: ours.action };
}
