import type { Action } from "../../schemas/dashboard.ts";
import { Fault } from "../../schemas/fault.ts";
import { asList, asText, type JsonObject } from "../../schemas/json.ts";
import { addAccount } from "../accounts/add.ts";
import { setEnabled } from "../accounts/entries.ts";
import { findClaude } from "../claude/executable.ts";
import { editConfig } from "../config/edit/apply.ts";
import type { Paths } from "../config/paths.ts";
import { checkKeys } from "../integrations/keys/check.ts";
import { readKeys } from "../integrations/keys/keyring.ts";
import type { Monitor } from "../monitor/monitor.ts";
import { refreshUsage } from "../monitor/refresh.ts";
import { listSessions, requestSwitch } from "../terminal/sessions.ts";
import type { SignIns } from "./sign-ins.ts";

export interface Desk extends Monitor {
  paths: Paths;
  signIns: SignIns;
}

/** Does what a button asks, and returns a sentence for the user, if one is needed. */
type Handler = (desk: Desk, request: JsonObject) => Promise<string | undefined>;

function accountIn({ config }: Desk, id: unknown) {
  const account = config.accounts.find((own) => own.id === id);
  if (!account) throw new Fault("There is no such account", { call: true });
  return account;
}

/** A token pasted into the wrong box must not end up in the config, or be passed on. */
function typed(value: unknown, most: number): string | undefined {
  const text = asText(value)?.trim();
  if (text?.includes("sk-ant-")) throw new Fault("That is a token, which the dashboard does not take", { call: true });
  if (text && text.length > most) throw new Fault(`That is over ${most} characters`, { call: true });
  return text || undefined;
}

const switchTo =
  (enabled: boolean): Handler =>
  async (desk, request) => {
    const { id } = accountIn(desk, request.account);
    editConfig(desk, setEnabled(id, enabled));
    return `${id} is ${enabled ? "enabled" : "disabled"}.`;
  };

const HANDLERS: Record<Action["kind"], Handler> = {
  enable: switchTo(true),
  disable: switchTo(false),

  async refresh(desk) {
    const isOn = ({ enabled }: { enabled: boolean }) => enabled;
    const keys = (await readKeys(desk.paths)).filter(isOn);
    const [results] = await Promise.all([refreshUsage(desk, desk.config.accounts.filter(isOn)), checkKeys(keys, desk)]);
    const missed = results.filter(({ outcome }) => outcome !== "read");
    const reasons = missed.slice(0, 3).map(({ account, detail }) => ` ${account}: ${detail}.`);
    return `Read ${results.length - missed.length} of ${results.length} accounts.${reasons.join("")}`;
  },

  async add(desk, request) {
    const label = typed(request.label, 80);
    findClaude(desk.config, desk.env);
    const account = await addAccount(desk, { label });
    desk.signIns.add([account]);
    return `Added ${account.id}.`;
  },

  async switch(desk, request) {
    const session = listSessions(desk.store, desk.now()).find(({ id }) => id === request.session);
    if (session?.endedAt !== null) throw new Fault("That session has ended");
    const answer = await requestSwitch(session, accountIn(desk, request.account).id, { now: request.now === true });
    return answer.replace("Add --now", "Tick Interrupt");
  },

  "sign-in": async (desk, { accounts }) => void desk.signIns.add(asList(accounts).map((id) => accountIn(desk, id))),
  "paste-code": async ({ signIns }, { code }) => void signIns.paste(typed(code, 2000) ?? ""),
  "skip-sign-in": async ({ signIns }) => void signIns.skip(),
  "cancel-sign-ins": async ({ signIns }) => void (await signIns.cancel()),
};

export function act(desk: Desk, request: JsonObject): Promise<string | undefined> {
  const kind = String(asText(request.kind));
  if (!Object.hasOwn(HANDLERS, kind)) throw new Fault("There is no such action", { call: true });
  return HANDLERS[kind as Action["kind"]](desk, request);
}
