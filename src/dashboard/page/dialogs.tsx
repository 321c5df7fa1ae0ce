import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Name } from "./parts.tsx";
import { canSignIn, needsSignIn, useView } from "./view.ts";

interface Question {
  button: string;
  label?: string;
  class?: string;
  confirm: string;
  onAnswer: (form: FormData) => void;
  children: ComponentChildren;
}

/** A button that opens a form. The browser's own dialog holds the focus, closes on Escape and gives the focus back. */
export function Ask({ button, label, confirm, onAnswer, children, ...props }: Question) {
  const [isOpen, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  const title = useId();
  useLayoutEffect(() => {
    if (isOpen) dialog.current?.showModal();
  }, [isOpen]);
  return (
    <>
      <button type="button" class={props.class} aria-label={label} onClick={() => setOpen(true)}>
        {button}
      </button>
      {isOpen && (
        <dialog ref={dialog} aria-labelledby={title} onClose={() => setOpen(false)}>
          <form method="dialog" onSubmit={({ currentTarget }) => onAnswer(new FormData(currentTarget))}>
            <h2 id={title}>{label ?? button}</h2>
            {children}
            <div class="tools">
              <button type="button" onClick={() => dialog.current?.close()}>
                Cancel
              </button>
              <button type="submit" class="primary">
                {confirm}
              </button>
            </div>
          </form>
        </dialog>
      )}
    </>
  );
}

export function AddAccount() {
  const { act } = useView();
  const add = (form: FormData) => act({ kind: "add", label: String(form.get("label")) });
  return (
    <Ask button="Add account" class="primary" confirm="Add and log in" onAnswer={add}>
      <p class="muted">It gets a folder of its own and joins the pool. Claude Code then signs it in.</p>
      <label class="field">
        Label (optional)
        <input name="label" maxLength={80} autocomplete="off" placeholder="Work" />
      </label>
    </Ask>
  );
}

export function LogInAll() {
  const { accounts, alerts, act } = useView();
  const stored = accounts.filter(canSignIn);
  const enabled = stored.filter(({ status }) => status.kind !== "disabled");
  const needy = enabled.filter((account) => needsSignIn(account, alerts));
  const start = (form: FormData) => act({ kind: "sign-in", accounts: form.getAll("account").map(String) });
  if (stored.length === 0) return null;
  return (
    <Ask button="Log in all" confirm="Start" onAnswer={start}>
      <p class="muted">
        One after another, each in a private window. {needy.length > 0 && "Those that need it are ticked."}
      </p>
      {stored.map((account) => (
        <label key={account.id} class="option">
          <input
            type="checkbox"
            name="account"
            value={account.id}
            defaultChecked={(needy.length > 0 ? needy : enabled).includes(account)}
          />
          <Name id={account.id} /> <span class="muted">{account.email ?? account.login.detail}</span>
        </label>
      ))}
    </Ask>
  );
}
