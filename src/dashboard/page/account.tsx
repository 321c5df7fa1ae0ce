import type { AccountView } from "../../../schemas/dashboard.ts";
import type { WindowUsage } from "../../../schemas/output/usage.ts";
import { ActionButton, Badge, Message, Name, type Tone } from "./parts.tsx";
import { Sessions } from "./sessions.tsx";
import { canSignIn, hueOf, nameOf, needsSignIn, useView } from "./view.ts";
import { ago, clock, countdown, leftOf, sentence } from "./words.ts";

const STATUSES: Record<AccountView["status"]["kind"], [Tone, string]> = {
  ready: ["good", "Ready"],
  near: ["warn", "Near limit"],
  paid: ["warn", "Paid usage"],
  limited: ["bad", "At limit"],
  benched: ["bad", "Login failed"],
  drifted: ["bad", "Wrong login"],
  skipped: ["bad", "Cannot run"],
  disabled: ["quiet", "Disabled"],
};

const LOW = 0.15;

function Meter({ window }: { window: WindowUsage }) {
  const { now, staleMs } = useView();
  const { name, used, resetsAt, readAt } = window;
  const left = used === undefined ? undefined : leftOf(used);
  const level = left === 0 ? "bad" : (left ?? 0) <= LOW ? "warn" : "";
  return (
    <div class={`meter ${level} ${now - readAt > staleMs ? "stale" : ""}`}>
      <span class="what">{sentence(name)}</span>
      <span class="reset" title={resetsAt ? `Resets at ${clock(resetsAt, now)}` : undefined}>
        {resetsAt && <span class="wide">resets in </span>}
        {resetsAt && countdown(resetsAt, now)}
      </span>
      <b>
        {left === undefined ? "low" : `${Math.ceil(left * 100 - 1e-9)}%`}
        {left !== undefined && <span class="wide"> left</span>}
      </b>
      <span class="track" aria-hidden="true">
        <span style={{ width: `${(left ?? 0) * 100}%` }} />
      </span>
    </div>
  );
}

function Remark({ account: { status, windows, login, sameSeatAs, pollProblem } }: { account: AccountView }) {
  const { now } = useView();
  const unread = login.kind.startsWith("token") ? "A token is read at its next turn." : "Press Refresh to read it.";
  const isOut = ["benched", "drifted", "skipped"].includes(status.kind);
  const remarks = [
    status.until && `Plan quota returns in ${countdown(status.until, now)}, at ${clock(status.until, now)}.`,
    isOut && `It ${status.text}.`,
    !isOut && status.kind !== "disabled" && windows.length === 0 && `No current reading. ${unread}`,
    !isOut && pollProblem && `The last poll failed: ${pollProblem}.`,
    sameSeatAs.length > 0 && `Shares its quota with ${sameSeatAs.join(", ")}.`,
  ].filter(Boolean);
  if (remarks.length === 0) return null;
  return (
    <p class="remark">
      <Message text={remarks.join(" ")} />
    </p>
  );
}

export function AccountCard({ account }: { account: AccountView }) {
  const { now, accounts, pool, staleMs, alerts } = useView();
  const { id, email, plan, status, login, readAt, pooled } = account;
  const [tone, state] =
    login.state === "missing" && status.kind !== "disabled" ? ["bad" as const, "Signed out"] : STATUSES[status.kind];
  const [name, toggle] = [nameOf(account), status.kind === "disabled" ? "enable" : "disable"] as const;
  const isStale = readAt !== undefined && now - readAt > staleMs;
  const who = [
    name.toLowerCase() !== id && id,
    email ?? (!canSignIn(account) && "setup token"),
    plan,
    pool && !pooled && "not pooled",
  ];
  const classes = [
    "panel account",
    status.kind,
    pool?.next.account === id && "next",
    needsSignIn(account, alerts) && "out",
  ];
  return (
    <article class={classes.filter(Boolean).join(" ")} style={{ "--hue": hueOf(accounts, id) }} aria-label={name}>
      <header>
        <h2>
          <Name id={id} />
        </h2>
        {isStale && <Badge tone="quiet">Stale</Badge>}
        <Badge tone={tone}>{state}</Badge>
      </header>
      <p class="who">{who.filter(Boolean).join(" · ")}</p>
      {account.windows.map((window) => (
        <Meter key={window.name} window={window} />
      ))}
      <Remark account={account} />
      <Sessions account={account} />
      <footer>
        <span>{readAt === undefined ? "Never read" : `Read ${ago(readAt, now)}`}</span>
        {canSignIn(account) && (
          <ActionButton
            action={{ kind: "sign-in", accounts: [id] }}
            label={`Log in ${name}`}
            class={needsSignIn(account, alerts) ? "primary" : "plain"}
          >
            Log in
          </ActionButton>
        )}
        <ActionButton action={{ kind: toggle, account: id }} label={`${sentence(toggle)} ${name}`} class="plain">
          {sentence(toggle)}
        </ActionButton>
      </footer>
    </article>
  );
}
