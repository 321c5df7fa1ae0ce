import open from "open";
import { hasDisplay, openWithFlags } from "../accounts/browser.ts";

/** Opens the page, and returns what the user should know if that did not go as asked. */
export async function openWindow(url: string, widget: boolean, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (!hasDisplay(env)) return "There is no desktop here, so open the address yourself.";
  const app = [`--app=${url}`, "--window-size=360,520"];
  if (widget && (await openWithFlags({ chrome: app, edge: app, brave: app }, env))) return undefined;
  const fallback = widget
    ? "A window of its own needs Chrome, Chromium, Edge or Brave, so the widget is in a tab."
    : undefined;
  return open(url).then(
    () => fallback,
    () => "No browser could be started, so open the address yourself.",
  );
}
