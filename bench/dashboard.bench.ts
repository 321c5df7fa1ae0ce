// The dashboard with 4 accounts and a week of readings, then with 50 accounts and 100,000 readings. A page load runs
// from the navigation until every account and the chart are drawn; its floor is the same browser showing the page's
// icon from the same server. A snapshot is /api/state after a write to the store; its floor is a request for the icon.
import { launchBrowser, startDashboard } from "../test/dashboard/browser.ts";
import { HOUR, recordCourse } from "../test/dashboard/history.ts";
import { CLI, Home } from "../test/support/home.ts";
import { interleave, reportRatio, timed } from "./measure.ts";

async function measure(home: Home, count: number, readingsEach: number): Promise<void> {
  const accounts = Array.from({ length: count }, (_, index) => home.login(`a${index}`));
  home.configure({ accounts, pool: { accounts: accounts.map(({ id }) => id) }, monitor: { poll: false } });
  const store = home.store();
  for (const [index, { id }] of accounts.entries()) {
    const [used, part] = [0.2 + (index % 7) / 10, (1 + (index % 4)) / 5];
    recordCourse(store, id, { window: "five_hour", used, resetsInMs: part * 5 * HOUR }, readingsEach / 2);
    recordCourse(store, id, { window: "seven_day", used, resetsInMs: part * 168 * HOUR }, readingsEach / 2);
  }
  const [{ address, origin, key, stop }, browser] = await Promise.all([startDashboard(home, CLI), launchBrowser(home)]);
  try {
    const page = await browser.newPage();
    const get = async (path: string) => {
      const response = await fetch(origin + path, { headers: { authorization: `Bearer ${key}` } });
      if (!response.ok) throw new Error(`${path} answered ${response.status}`);
      await response.text();
    };
    const show = async (url: string, drawn: string) => {
      await page.goto("about:blank");
      return timed(() => page.goto(url).then(() => page.waitForFunction((own) => document.querySelector(own), drawn)));
    };
    const drawn = `main:has(article:nth-child(${count})) canvas`;
    const loads = await interleave(7, {
      page: () => show(address, drawn),
      icon: () => show(`${origin}/icon.svg`, "svg"),
    });
    await page.close();
    const asks = await interleave(21, {
      icon: () => timed(() => get("/icon.svg")),
      unchanged: () => get("/api/state").then(() => timed(() => get("/api/state"))),
      history: () => timed(() => get("/api/history?window=seven_day")),
      fresh: () => {
        store.facts.record("a0", [{ kind: "success", at: Date.now(), model: "claude-opus-5" }]);
        return timed(() => get("/api/state"));
      },
    });
    const [size, floor] = [`${count} accounts, ${count * readingsEach} readings`, { name: "a file", ms: asks.icon }];
    reportRatio(`dashboard page load, ${size}`, loads.page, { name: "loading its icon", ms: loads.icon });
    reportRatio("  snapshot after a change", asks.fresh, floor);
    reportRatio("  snapshot with no change", asks.unchanged, floor);
    reportRatio("  the weekly chart's history", asks.history, floor);
  } finally {
    await Promise.all([browser.close(), stop()]);
    store.database.close();
  }
}

for (const [count, readingsEach] of [
  [4, 4000],
  [50, 2000],
]) {
  const home = new Home();
  await measure(home, count, readingsEach).finally(() => home.remove());
}
