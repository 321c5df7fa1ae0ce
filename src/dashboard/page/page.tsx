import { render } from "preact";
import { App } from "./app.tsx";
import { openLink } from "./link.ts";

// A restarted dashboard prints an address that differs only after the #, and that alone loads nothing.
addEventListener("hashchange", () => location.reload());

const isWidget = new URLSearchParams(location.hash.slice(1)).has("widget");
// A browser that was already running ignores the size that it was given. A tab ignores this.
if (isWidget && location.hash.includes("ticket=")) resizeTo(360, 520);
render(<App link={await openLink()} isWidget={isWidget} />, document.body);
