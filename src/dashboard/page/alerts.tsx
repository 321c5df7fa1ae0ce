import { Message } from "./parts.tsx";
import { useView } from "./view.ts";

const SHOWN = 3;

export function Alerts({ isFolded }: { isFolded: boolean }) {
  const { alerts, problems } = useView();
  const items = [
    ...problems.map((text) => ({ text: `Config: ${text}`, isGrave: true })),
    ...alerts.map(({ text, kind }) => ({ text, isGrave: kind === "exhausted" || kind === "dead-login" })),
  ].map(({ text, isGrave }) => (
    <p key={text} class={isGrave ? "banner bad" : "banner warn"}>
      <Message text={text} />
    </p>
  ));
  const rest = items.splice(isFolded ? 0 : SHOWN);
  return (
    <section class="alerts" aria-label="Alerts">
      {items}
      {rest.length > 0 && (
        <details>
          <summary>
            {rest.length} {isFolded ? "" : "more "}
            {rest.length === 1 ? "alert" : "alerts"}
          </summary>
          {rest}
        </details>
      )}
    </section>
  );
}
