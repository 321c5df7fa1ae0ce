// What happens when a `claude` that nothing supervises fails a turn with `rate_limit`.
import type { Account, Config } from "../../../schemas/config/checked.ts";
import { terminalSettings } from "../../../schemas/config/terminal.ts";
import { asText, type JsonObject } from "../../../schemas/json.ts";
import { shellWord } from "../../../schemas/text.ts";
import { parseArguments } from "../../claude/arguments.ts";
import { usesToken } from "../../claude/files.ts";
import { noteIdentity } from "../../claude/identity.ts";
import { readPresence } from "../../claude/presence.ts";
import { isSessionId } from "../../claude/transcripts.ts";
import { notifyDesktop } from "../../monitor/notify.ts";
import { describeChoice, describeStanding } from "../../pool/describe.ts";
import { Picker, type Surroundings } from "../picker.ts";
import { continuationEnv } from "../run.ts";
import type { Self } from "../self.ts";
import { labelOf } from "../shell/use.ts";
import type { Action } from "./install.ts";
import { awaitRefusal, permissionModeIn, ranOnToken } from "./limit.ts";
import { type Desk, openPane, outputOf, tmuxText } from "./pane.ts";

export interface Firing extends Omit<Surroundings, "cwd">, Desk {
  self: Self;
  action: Action;
}

/** A session with any other flag is not reopened, since that flag may be what restricts it. */
const HARMLESS = new Set([
  ...["--continue", "--resume", "--session-id", "--fork-session", "--name", "--model", "--effort", "--verbose"],
  ...["--permission-mode", "--dangerously-skip-permissions", "--allow-dangerously-skip-permissions"],
]);

function accountOf(config: Config, env: NodeJS.ProcessEnv): Account | undefined {
  const label = labelOf(config, env);
  if ("account" in label) return label.account;
  return label.kind === "none" ? config.accounts.find(({ login }) => login.kind === "native") : undefined;
}

async function notify(desk: Desk, title: string, body: string): Promise<void> {
  if ((await notifyDesktop({ title, body }, desk)) || !desk.env.TMUX) return;
  await outputOf(desk, "tmux", "display-message", "-d", "0", tmuxText(`${title}. ${body}`).replaceAll("%", "%%"));
}

/** The old `claude` is ended, because at the reset it would carry the same turn on by itself and run it twice. */
async function reopen(firing: Firing, account: Account, session: string, cwd: string, args: string[]) {
  const { env, self } = firing;
  const pid = Number(env.CLAUDE_PID);
  const presence = await readPresence(account.folder, pid);
  if (presence?.sessionId !== session || presence.remoteControl) return false;
  const words = (await outputOf(firing, "ps", "-ww", "-o", "args=", "-p", String(pid)))?.trim().split(/\s+/);
  if (!words || parseArguments(words).some(({ flag }) => flag && !HARMLESS.has(flag))) return false;

  // A pane starts with its server's environment, which may not lead to our config or to `claude`.
  const { continueMessage } = terminalSettings(firing.load().config);
  const carryOn = continueMessage === "" ? {} : continuationEnv(continueMessage);
  const variables = [...self.variables, ["PATH", env.PATH], ...Object.entries(carryOn)];
  const argv = ["env", ...variables.map((pair) => pair.join("=")), self.node, self.script, ...args];
  return (await openPane(firing, cwd, argv)) && process.kill(pid, "SIGTERM");
}

export async function fire(firing: Firing, input: JsonObject): Promise<void> {
  const { env, store, now } = firing;
  const [session, file] = [asText(input.session_id), asText(input.transcript_path)];
  const cwd = asText(env.CLAUDE_PROJECT_DIR) ?? asText(input.cwd);
  if (env.MULTI_CLAWD_SESSION || input.agent_id || !session || !isSessionId(session) || !file || !cwd) return;
  const { config } = firing.load();
  const account = accountOf(config, env);
  if (!account) return;

  const picker = new Picker({ ...firing, cwd }, { args: [], overrides: {} }, config);
  const model = asText(input.model) ?? (await picker.likelyModel());
  const refusal = await awaitRefusal(file, model, now);
  if (!refusal || (!usesToken(account) && (await ranOnToken(file)))) return;
  await noteIdentity(store, account, now());
  store.facts.record(account.id, [refusal]);
  // A script or a gateway turn has nobody to tell.
  if (env.CLAUDE_CODE_ENTRYPOINT !== "cli") return;

  picker.sit(session, account, model);
  const title = `${account.id} ${describeStanding(picker.standing(account, model), now())}`;
  if (!picker.members().includes(account)) {
    return notify(
      firing,
      title,
      "It is outside the pool or project of this directory, so the conversation stays with it.",
    );
  }
  const choice = await picker.other({ model, current: account });
  if (choice.kind === "exhausted") return notify(firing, title, describeChoice(choice, model, now()));

  const args = [
    "run",
    "--resume",
    session,
    "--model",
    model,
    "--permission-mode",
    (await permissionModeIn(file)) ?? "default",
  ];
  if (firing.action === "reopen" && (await reopen(firing, account, session, cwd, args))) return;
  const command = ["multi-clawd", ...args].map(shellWord).join(" ");
  await notify(firing, title, `To go on with ${choice.account}, leave this session and run: ${command}`);
}
