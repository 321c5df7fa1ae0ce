import type { AccountView, SessionView } from "../../../schemas/dashboard.ts";
import { Ask } from "./dialogs.tsx";
import { Name } from "./parts.tsx";
import { useView } from "./view.ts";

function Switch({ session, from }: { session: SessionView; from: string }) {
  const { accounts, act } = useView();
  const others = accounts.filter(({ id }) => id !== from);
  const best = others.find(({ pooled, status }) => pooled && status.kind === "ready");
  if (others.length === 0) return null;
  return (
    <Ask
      button="Switch"
      label={`Switch “${session.title}”`}
      class="plain"
      confirm="Switch"
      onAnswer={(form) =>
        act({ kind: "switch", session: session.id, account: String(form.get("account")), now: form.has("now") })
      }
    >
      <p class="muted">The conversation moves as soon as that loses nothing.</p>
      {others.map(({ id, status }) => (
        <label key={id} class="option">
          <input type="radio" name="account" value={id} defaultChecked={id === best?.id} required />
          <Name id={id} /> <span class="muted">{status.text.split(";")[0]}</span>
        </label>
      ))}
      <label class="option">
        <input type="checkbox" name="now" />
        Interrupt <span class="muted">Move at once, even in a turn or over a half-typed prompt</span>
      </label>
    </Ask>
  );
}

export function Sessions({ account: { id, sessions, moreSessions } }: { account: AccountView }) {
  if (sessions.length === 0) return null;
  return (
    <ul class="sessions" aria-label="Sessions">
      {sessions.map((session) => (
        <li key={session.id}>
          <span class="origin">{session.origin}</span>
          <bdi title={`${session.title}\n${session.detail}`}>{session.title}</bdi>
          {session.origin === "terminal" && <Switch session={session} from={id} />}
        </li>
      ))}
      {moreSessions > 0 && <li class="muted">and {moreSessions} more in the gateway</li>}
    </ul>
  );
}
