import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Action } from "../../../schemas/dashboard.ts";
import { hueOf, nameOf, useView } from "./view.ts";

export type Tone = "good" | "warn" | "bad" | "quiet";

export const Badge = ({ tone, children }: { tone: Tone; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

/** A message, with what is between backticks set as code. */
export const Message = ({ text }: { text: string }) => (
  <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>
);

/** An account's name beside its colour. */
export function Name({ id }: { id: string }) {
  const { accounts } = useView();
  const account = accounts.find((own) => own.id === id);
  return (
    <bdi class="name" style={{ "--hue": hueOf(accounts, id) }}>
      {account ? nameOf(account) : id}
    </bdi>
  );
}

export function Panel(props: { title: string; class: string; aside?: ComponentChildren; children: ComponentChildren }) {
  const id = useId();
  return (
    <section class={`panel ${props.class}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

/** While its action runs it takes no second press, but is not disabled, which would drop the keyboard's focus. */
export function ActionButton(props: { action: Action; label?: string; class?: string; children: ComponentChildren }) {
  const { act } = useView();
  const [isBusy, setBusy] = useState(false);
  const press = async () => {
    if (isBusy) return;
    setBusy(true);
    await act(props.action);
    setBusy(false);
  };
  return (
    <button type="button" class={props.class} aria-label={props.label} aria-busy={isBusy} onClick={press}>
      {props.children}
    </button>
  );
}
