import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../schemas/fault.ts";
import { AccountCard } from "./account.tsx";
import { Alerts } from "./alerts.tsx";
import { UsageChart } from "./chart.tsx";
import { AddAccount, LogInAll } from "./dialogs.tsx";
import { type Connection, useFeed } from "./feed.ts";
import { Keys } from "./keys.tsx";
import type { Link } from "./link.ts";
import { ActionButton, Badge, Message } from "./parts.tsx";
import { Capacity, Moves, Next, Resets } from "./pool.tsx";
import { useSetting } from "./setting.ts";
import { SignIns } from "./sign-ins.tsx";
import { useView, type View, ViewContext } from "./view.ts";
import { clock } from "./words.ts";

const NOTICE_MS = 8000;
const THEMES = ["auto", "light", "dark"] as const;

const STATES = {
  connecting: ["quiet", "Connecting", ""],
  live: ["good", "Live", ""],
  lost: ["bad", "Disconnected", "The dashboard does not answer. If it has stopped, run `multi-clawd dashboard`."],
  locked: ["bad", "Locked", "This address lacks the current key. Open the one that `multi-clawd dashboard` printed."],
  failing: ["bad", "Failing", ""],
} as const;

function Trouble({ connection, since }: { connection: Connection; since?: string }) {
  const text = connection.kind === "failing" ? connection.message : STATES[connection.kind][2];
  if (!text) return null;
  return (
    <p class="banner bad" role="alert">
      <Message text={text} /> {since && `The figures below are from ${since}.`}
    </p>
  );
}

const Welcome = () => (
  <section class="panel welcome">
    <h2>No accounts yet</h2>
    <p>Add each of your Claude Code logins, and its limits appear here.</p>
    <AddAccount />
    <p class="muted">
      To bring in the logins that this machine already has, run <code>multi-clawd setup</code>.
    </p>
  </section>
);

function Overview({ link, isWidget, theme }: { link: Link; isWidget: boolean; theme: string }) {
  const { accounts, pool } = useView();
  if (accounts.length === 0) return <Welcome />;
  return (
    <>
      {pool ? (
        <div class="summary">
          <Capacity pool={pool} />
          <Next pool={pool} />
        </div>
      ) : (
        <p class="banner warn">
          These accounts are in no pool, so nothing moves between them. Run <code>multi-clawd setup</code>.
        </p>
      )}
      <section class="accounts" aria-label="Accounts">
        {accounts.map((account) => (
          <AccountCard key={account.id} account={account} />
        ))}
      </section>
      {pool && !isWidget && (
        <div class="outlook">
          <UsageChart link={link} pool={pool} theme={theme} />
          <Resets pool={pool} />
        </div>
      )}
      {!isWidget && <Moves />}
    </>
  );
}

export function App({ link, isWidget }: { link: Link; isWidget: boolean }) {
  const { snapshot, connection, again } = useFeed(link);
  const [theme, setTheme] = useSetting("theme", THEMES);
  const [notice, setNotice] = useState<{ text: string; failed?: boolean }>();
  const [now, isLive] = [Date.now(), connection.kind === "live"];
  const [tone, state] = STATES[connection.kind];
  const capacity = snapshot?.pool?.capacity;

  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    document.title = `${isLive && capacity ? `${capacity.serving} of ${capacity.seats} serving` : state} · multi-clawd`;
  }, [theme, isLive, capacity, state]);
  useEffect(() => {
    const timer = setTimeout(() => setNotice(undefined), NOTICE_MS * (notice?.failed ? 3 : 1));
    return () => clearTimeout(timer);
  }, [notice]);

  const act: View["act"] = async (action) => {
    try {
      if (JSON.stringify(action).includes("sk-ant-")) throw new Error("That is a token, so it was not sent.");
      const text = (await link.act(action))?.message;
      setNotice(text ? { text } : undefined);
    } catch (error) {
      setNotice({ text: messageOf(error), failed: true });
    }
    await again();
  };

  return (
    <ViewContext.Provider value={snapshot && { ...snapshot, now, act }}>
      <div class={isWidget ? "page widget" : "page"}>
        <header class="top">
          <img src="icon.svg" alt="" width="26" height="26" />
          <h1>multi-clawd</h1>
          <Badge tone={tone}>{state}</Badge>
          {snapshot && snapshot.accounts.length > 0 && (
            <fieldset class="tools" disabled={!isLive}>
              <ActionButton action={{ kind: "refresh" }}>Refresh</ActionButton>
              {!isWidget && <LogInAll />}
              {!isWidget && <AddAccount />}
            </fieldset>
          )}
        </header>
        <main>
          <Trouble connection={connection} since={snapshot && clock(snapshot.at, now)} />
          {snapshot && (
            <fieldset class="content" disabled={!isLive}>
              <SignIns />
              <Alerts isFolded={isWidget} />
              <Overview link={link} isWidget={isWidget} theme={theme} />
              <Keys isFolded={isWidget} />
            </fieldset>
          )}
        </main>
        <footer>
          <label>
            Theme{" "}
            <select value={theme} onChange={({ currentTarget }) => setTheme(currentTarget.value as typeof theme)}>
              {THEMES.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <a href={isWidget ? location.hash.replace(/&?widget=?/, "") : `${location.hash}&widget`}>
            {isWidget ? "Full view" : "Compact view"}
          </a>
        </footer>
        <output class={notice?.failed ? "notice failed" : "notice"}>{notice && <Message text={notice.text} />}</output>
      </div>
    </ViewContext.Provider>
  );
}
