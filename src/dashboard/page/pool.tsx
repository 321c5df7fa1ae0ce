import type { PoolView } from "../../../schemas/dashboard.ts";
import { percent } from "../../pool/describe.ts";
import { Message, Name, Panel } from "./parts.tsx";
import { hueOf, nameOf, useView } from "./view.ts";
import { ago, clock, countdown } from "./words.ts";

const RESETS_SHOWN = 6;

export function Capacity({ pool: { name, capacity } }: { pool: PoolView }) {
  const { accounts } = useView();
  const { usable, seats, serving, unread } = capacity;
  const isUnknown = serving > 0 && unread === serving;
  return (
    <Panel title="Usable now" class="capacity" aside={<bdi class="muted">{name}</bdi>}>
      <p class="figure">
        <b>{isUnknown ? "?" : usable.toFixed(1)}</b> of {seats} {seats === 1 ? "account's" : "accounts'"} quota
        <span class="muted">
          {serving} serving{unread > 0 && `, ${unread} not read yet`}
        </span>
      </p>
      <div class="shares" aria-hidden="true">
        {accounts
          .filter(({ usable }) => usable !== undefined)
          .map((account) => (
            <span
              key={account.id}
              class="track"
              title={nameOf(account)}
              style={{ "--hue": hueOf(accounts, account.id) }}
            >
              <span style={{ width: `${(account.usable ?? 0) * 100}%` }} />
            </span>
          ))}
      </div>
    </Panel>
  );
}

export const Next = ({ pool: { next, strategy } }: { pool: PoolView }) => (
  <Panel title="Next choice" class="choice" aside={<span class="muted">{strategy}</span>}>
    <p class="figure">
      <b>{next.account ? <Name id={next.account} /> : "Nobody"}</b>
      <span class="muted">{next.model}</span>
    </p>
    <p class="muted">
      <Message text={next.reason} />
    </p>
  </Panel>
);

export function Resets({ pool: { resets } }: { pool: PoolView }) {
  const { now, accounts } = useView();
  const more = resets.length - RESETS_SHOWN;
  return (
    <Panel title="Coming resets" class="resets" aside={more > 0 && <span class="muted">{more} more later</span>}>
      {resets.length === 0 && <p class="empty">No reset is known yet.</p>}
      <ol>
        {resets.slice(0, RESETS_SHOWN).map(({ account, window, at, gain }) => (
          <li key={`${account} ${window}`} style={{ "--hue": hueOf(accounts, account) }}>
            <time dateTime={new Date(at).toISOString()}>
              <b>{countdown(at, now)}</b>
              <span class="muted">{clock(at, now)}</span>
            </time>
            <span>
              <Name id={account} />
              <span class="muted">{window}</span>
            </span>
            {gain !== undefined && <span class="gain">+{percent(Math.min(1, gain))}</span>}
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function Moves() {
  const { moves, now } = useView();
  return (
    <Panel title="Recent moves" class="moves">
      {moves.length === 0 && <p class="empty">No conversation has had to move.</p>}
      <ol>
        {moves.map(({ at, title, from, to, reason }) => (
          <li key={`${at} ${title}`}>
            <time class="muted" title={new Date(at).toLocaleString()}>
              {ago(at, now)}
            </time>
            <span>
              <Name id={from} /> <span class="arrow">→</span> <Name id={to} />
            </span>
            <bdi>{title}</bdi>
            <span class="muted">
              <Message text={reason} />
            </span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
