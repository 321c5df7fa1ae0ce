import { describeAmount } from "../../integrations/keys/wording.ts";
import { Badge, Message } from "./parts.tsx";
import { useSetting } from "./setting.ts";
import { useView } from "./view.ts";
import { ago, countdown, sentence } from "./words.ts";

const TONES = { ok: "good", low: "warn", exhausted: "bad", invalid: "bad", unknown: "quiet" } as const;

export function Keys({ isFolded }: { isFolded: boolean }) {
  const { keys, now } = useView();
  const [shown, setShown] = useSetting(isFolded ? "widget-keys" : "keys", isFolded ? ["no", "yes"] : ["yes", "no"]);
  if (isFolded && keys.length === 0) return null;
  return (
    <details
      class="panel keys"
      open={shown === "yes"}
      onToggle={(event) => setShown(event.currentTarget.open ? "yes" : "no")}
    >
      <summary>Other providers' keys</summary>
      {keys.length === 0 && (
        <p class="empty">
          None yet. Add them with <code>multi-clawd keys import .env</code>.
        </p>
      )}
      <ul>
        {keys.map(({ name, provider, enabled, status, left, refillsAt, checkedAt, note }) => (
          <li key={name}>
            <p>
              <b>{provider}</b> <bdi class="muted">{name}</bdi>
              <Badge tone={enabled ? TONES[status] : "quiet"}>
                {enabled ? sentence(status).replace("Ok", "OK") : "Disabled"}
              </Badge>
            </p>
            {left && <p>{describeAmount(left)} left</p>}
            <p class="muted">
              <Message
                text={[
                  note,
                  refillsAt && `refills in ${countdown(refillsAt, now)}`,
                  checkedAt && `checked ${ago(checkedAt, now)}`,
                ]
                  .filter(Boolean)
                  .join(" · ")}
              />
            </p>
          </li>
        ))}
      </ul>
    </details>
  );
}
