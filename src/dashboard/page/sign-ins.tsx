import { useEffect, useRef } from "preact/hooks";
import type { SignInView } from "../../../schemas/dashboard.ts";
import { ActionButton, Badge, Message, Name, Panel, type Tone } from "./parts.tsx";
import { useView } from "./view.ts";
import { countdown, sentence } from "./words.ts";

const TONES: Record<SignInView["state"], Tone> = {
  waiting: "quiet",
  running: "warn",
  done: "good",
  failed: "bad",
  cancelled: "quiet",
};

function UnderWay({ signIn: { url, endsAt = 0 } }: { signIn: SignInView }) {
  const { act, now } = useView();
  const box = useRef<HTMLInputElement>(null);
  // The button that began it may be far down the page, or gone.
  useEffect(() => box.current?.focus(), [url]);
  const paste = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    void act({ kind: "paste-code", code: String(new FormData(event.currentTarget).get("code")) });
    event.currentTarget.reset();
  };
  if (!url) return <p class="muted">Starting Claude Code…</p>;
  return (
    <form onSubmit={paste}>
      <p>
        Finish in the private window within {countdown(endsAt, now)}. Or open{" "}
        <a href={url} target="_blank" rel="noreferrer">
          the sign-in page
        </a>{" "}
        in one, and paste its code here.
      </p>
      <div class="tools">
        <input ref={box} name="code" aria-label="Sign-in code" placeholder="Sign-in code" autocomplete="off" required />
        <button type="submit">Send code</button>
        <ActionButton action={{ kind: "skip-sign-in" }}>Skip</ActionButton>
      </div>
    </form>
  );
}

export function SignIns() {
  const { signIns } = useView();
  const ended = signIns.filter(({ state }) => state !== "waiting" && state !== "running").length;
  const isOver = ended === signIns.length;
  if (signIns.length === 0) return null;
  return (
    <Panel
      title={isOver ? "Logging in has ended" : `Logging in, ${ended + 1} of ${signIns.length}`}
      class="sign-ins"
      aside={<ActionButton action={{ kind: "cancel-sign-ins" }}>{isOver ? "Close" : "Cancel"}</ActionButton>}
    >
      <progress value={ended} max={signIns.length} aria-label="Sign-ins ended" />
      <ol aria-live="polite">
        {signIns.map((signIn) => (
          <li key={signIn.account}>
            <p>
              <Name id={signIn.account} /> <Badge tone={TONES[signIn.state]}>{sentence(signIn.state)}</Badge>{" "}
              <span class="muted">
                <Message text={signIn.message ?? ""} />
              </span>
            </p>
            {signIn.state === "running" && <UnderWay signIn={signIn} />}
          </li>
        ))}
      </ol>
    </Panel>
  );
}
