import type { Account, Config } from "../../../schemas/config/checked.ts";
import type { AccountReport } from "../../../schemas/output/overview.ts";
import type { AccountDetail } from "../../../schemas/output/status.ts";
import { credentialsFile, usesToken } from "../../claude/files.ts";
import { findAccount } from "../../claude/find-account.ts";
import { keychainService } from "../../claude/keychain.ts";
import { readOverview } from "../../claude/overview.ts";
import { when } from "../../pool/describe.ts";
import type { Define } from "../commands.ts";
import type { Context } from "../context.ts";
import { loadAndWarn } from "../load.ts";
import { examples, paint, plain, print, printJson } from "../print.ts";
import { fields, screenWidth, wrap } from "../table.ts";
import { ago, loginText, nameText, statusText, windowField } from "../views/account.ts";

const HOUR_MS = 3_600_000;

function sourceOf(account: Account): Pick<AccountDetail, "loginSource" | "keychainService"> {
  const { login } = account;
  if (login.kind === "token-file") return { loginSource: login.file };
  if (login.kind === "token-ref") return { loginSource: `the secret ${login.ref.source}:${login.ref.provider}` };
  if (process.platform !== "darwin") return { loginSource: credentialsFile(account) };
  return { loginSource: "the Keychain", keychainService: keychainService(account) };
}

async function readDetail({ store, now }: Context, config: Config, account: Account): Promise<AccountDetail> {
  const { at, accounts } = await readOverview(store, config, now());
  const evidence = store.facts.evidence().get(account.id);
  const served = (evidence?.ownSuccesses ?? evidence?.successes ?? []).map((success) => success.at);
  const seats = store.seats.since(at - HOUR_MS).filter((seat) => seat.account === account.id);
  return {
    at,
    ...(accounts.find(({ id }) => id === account.id) as AccountReport),
    ...sourceOf(account),
    projects: config.projects.filter((project) => project.accounts.includes(account.id)).map(({ name }) => name),
    paidOverage: evidence?.overage?.available,
    servedAt: served.length > 0 ? Math.max(...served) : undefined,
    conversations: new Set(seats.map(({ conversation }) => conversation)).size,
  };
}

async function draw(detail: AccountDetail, isToken: boolean, width: number): Promise<string> {
  const { at: now, login, paidOverage } = detail;
  const text = (value: string | undefined) => value && plain(value);
  const past = (at: number | undefined) => (at === undefined ? "never" : ago(at, now));
  const lines = await fields(
    [
      ["status", statusText(detail)],
      ["email", isToken ? "unknown: a token does not say whose it is" : text(detail.email)],
      ["organisation", text(detail.organization)],
      ["plan", text(detail.plan)],
      ["same seat as", detail.sameSeatAs.join(", ")],
      ["login", `${loginText(detail)}: ${plain(login.detail)}`],
      ["lapses", login.lapsesAt && login.lapsesAt > now ? when(login.lapsesAt, now) : undefined],
      ["kept in", plain(detail.loginSource)],
      ["Keychain service", detail.keychainService],
      ["folder", plain(detail.folder)],
      ["in the pool", detail.pooled ? "yes" : "no"],
      ["projects", detail.projects.join(", ")],
      ...detail.windows.map((window) => windowField(window, now, width)),
      ["last read", past(detail.readAt)],
      ["paid overage", paidOverage === undefined ? undefined : paidOverage ? "on" : "off"],
      ["last served", past(detail.servedAt)],
      ["conversations", `${detail.conversations} in the last hour`],
    ],
    width,
    "  ",
  );
  return `${await wrap(paint("bold", nameText(detail)), width)}\n${lines}`;
}

export const define: Define = (command, context) =>
  command
    .argument("<account>", "an id, a position, a folder or part of an email")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("status claw2", "status 1", "status work@ --json"))
    .action(async (name, { json }) => {
      const { config } = loadAndWarn(context);
      const account = await findAccount(config.accounts, name);
      const detail = await readDetail(context, config, account);
      if (json) printJson(detail);
      else print(await draw(detail, usesToken(account), screenWidth(context.env)));
    });
