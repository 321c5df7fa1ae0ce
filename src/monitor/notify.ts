import type { Run } from "../claude/run.ts";

export interface Notice {
  title: string;
  body: string;
}

type Call = { argv: readonly [string, ...string[]]; env?: Record<string, string> };

const APP = "multi-clawd";
const MAX_LENGTH = 1000;

const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

// A toast needs the id of an installed app, so it borrows PowerShell's own.
const POWERSHELL = [
  "$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
  "$xml = $toasts::GetTemplateContent('ToastText02')",
  "$lines = $xml.GetElementsByTagName('text')",
  "[void]$lines.Item(0).AppendChild($xml.CreateTextNode($env:MULTI_CLAWD_TITLE))",
  "[void]$lines.Item(1).AppendChild($xml.CreateTextNode($env:MULTI_CLAWD_BODY))",
  "$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'",
  "$toasts::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($xml))",
].join("; ");

/** Notification servers read a body as markup. */
export const escapeMarkup = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function linuxCalls({ title, body }: Notice): Call[] {
  const markup = escapeMarkup(body);
  const service = "org.freedesktop.Notifications";
  const target = [
    "--dest",
    service,
    "--object-path",
    "/org/freedesktop/Notifications",
    "--method",
    `${service}.Notify`,
  ];
  // gdbus parses each argument as a GVariant, whose strings are quoted like JSON's.
  const texts = ["", title, markup].map((text) => JSON.stringify(text));
  const values = [JSON.stringify(APP), "uint32 0", ...texts, "@as []", "@a{sv} {}", "-1"];
  return [
    // notify-send expands backslash escapes in the body.
    { argv: ["notify-send", `--app-name=${APP}`, "--", title, markup.replaceAll("\\", "\\\\")] },
    { argv: ["gdbus", "call", "--session", ...target, "--", ...values] },
  ];
}

/** The text is never part of a script: it travels as arguments, or in the environment. */
function callsFor(notice: Notice, platform: NodeJS.Platform): Call[] {
  const { title, body } = notice;
  if (platform === "darwin") {
    return [{ argv: ["osascript", ...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", title, body] }];
  }
  if (platform !== "win32") return linuxCalls(notice);
  const env = { MULTI_CLAWD_TITLE: title, MULTI_CLAWD_BODY: body };
  return [{ argv: ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", POWERSHELL], env }];
}

const oneLine = (text: string) =>
  text
    .slice(0, MAX_LENGTH)
    .toWellFormed()
    .replace(/\p{Cc}+/gu, " ");

/** Shows a desktop notification. Returns whether it was shown; a machine with no desktop is not an error. */
export async function notifyDesktop(
  { title, body }: Notice,
  { run, env, platform = process.platform }: { run: Run; env: NodeJS.ProcessEnv; platform?: NodeJS.Platform },
): Promise<boolean> {
  for (const call of callsFor({ title: oneLine(title), body: oneLine(body) }, platform)) {
    const options = { env: { ...(env as Record<string, string>), ...call.env }, timeoutMs: 10_000 };
    const result = await run(call.argv, options).catch(() => undefined);
    if (result?.code === 0) return true;
  }
  return false;
}
