// The installed command's page, in real Chromium.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { acceptCodes, blockOf, script } from "../cli/setup/world.ts";
import { secretOf, startProviders } from "../integrations/providers.ts";
import { tokenOf } from "../support/api/index.ts";
import type { Home } from "../support/home.ts";
import { descendantsOf } from "../support/processes.ts";
import { scratchHome, scratchWorld } from "../support/scratch.ts";
import { isOn, say } from "../support/session.ts";
import { Terminal } from "../support/tmux.ts";
import { until } from "../support/until.ts";
import { HOUR, recordCourse } from "./history.ts";
import { useDashboard } from "./world.ts";

const { start, visit, command } = useDashboard();
const MARKUP = `<img src=x onerror="alert(1)"><b id="planted">'</b>`;

function pool(home: Home, accounts: { id: string }[], poll = false) {
  home.configure({ accounts, pool: { accounts: accounts.map(({ id }) => id) }, monitor: { poll } });
  const store = home.store();
  onTestFinished(() => store.database.close());
  return store;
}

test("a swap by the real claude shows as it happens, and Switch moves the session again", async () => {
  const { api, home } = await scratchWorld();
  pool(home, [home.login("a"), home.login("b"), home.login("c")]);
  const { card, panel, page, press } = await visit((await start(home)).address);
  const terminal = await Terminal.open(home, [command(), "run"]);
  onTestFinished(() => terminal.close());
  await isOn(terminal, "a");
  await say(terminal, "#one");
  await terminal.sees("a answers #one");
  await card("a").getByRole("listitem").waitFor();

  api.account("a").exhaust();
  await say(terminal, "#two");
  await terminal.sees("b answers #one #two");
  await card("b").getByRole("listitem").waitFor();
  await card("a").getByText("At limit").waitFor();
  expect(await card("a").innerText()).toMatch(/5-hour\s+resets in (2h|1h 5\dm)\s+0% left/);
  expect(await card("a").getByRole("listitem").count()).toBe(0);
  await panel("Recent moves").getByText(/a → b/).waitFor();
  expect(await panel("Next choice").innerText()).toMatch(/goes to b because/);
  expect(await page.title()).toBe("2 of 3 serving · multi-clawd");

  await card("b")
    .getByRole("button", { name: /^Switch/ })
    .click();
  await page.getByRole("radio", { name: /^c / }).check();
  await page.getByRole("checkbox", { name: /^Interrupt/ }).check();
  await press("Switch");
  expect(await page.locator("output:not(:empty)").innerText()).toBe("Switching to c.");
  await isOn(terminal, "c");
  await card("c").getByRole("listitem").waitFor();
  await say(terminal, "#three");
  await terminal.sees("c answers #one #two #three");
});

test("from no accounts, the keyboard alone adds one and signs it in, and a token is never sent", async () => {
  const { api, home } = await scratchWorld();
  acceptCodes(api);
  const { page, card, sees } = await visit((await start(home)).address);
  const { keyboard } = page;
  await sees("No accounts yet");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await page.getByRole("dialog").waitFor();
  await keyboard.type(`${tokenOf("pasted")}\n`);
  await sees("That is a token, so it was not sent.");
  await keyboard.press("Enter");
  await page.getByRole("dialog").waitFor();
  await keyboard.type("Work\n");

  const code = page.getByLabel("Sign-in code");
  await code.waitFor();
  expect(await page.getByRole("link", { name: "the sign-in page" }).getAttribute("href")).toMatch(/^https:.*oauth/);
  await until(() => code.evaluate((own) => own === own.ownerDocument.activeElement), "the focus");
  await keyboard.type("work#state\n");
  await sees("Signed in as work@example.com");
  await card("Work").getByText("work@example.com").waitFor();
  expect(blockOf(home)).toMatchObject({ accounts: [{ id: "claw1", label: "Work" }], pool: { accounts: ["claw1"] } });
  expect(readFileSync(join(home.dir, ".claude-claw1/.credentials.json"), "utf8")).toContain(tokenOf("work"));
});

test("Log in all takes one account at a time, and Skip and Cancel end its claude", async () => {
  const { home } = await scratchWorld();
  const signedOut = ["a", "b", "c"].map((id) => ({ id, configDir: join(home.dir, id) }));
  pool(home, [...signedOut, home.login("fine"), home.tokenLogin("token")]);
  const dashboard = await start(home);
  const { page, press, sees, panel } = await visit(dashboard.address);
  const signingIn = () => descendantsOf(dashboard.pid).filter((own) => own.command.includes("auth login"));
  await press("Log in all");
  await press("Start");
  await sees("Logging in, 1 of 3");
  await page.getByLabel("Sign-in code").waitFor();
  expect(signingIn()).toHaveLength(1);
  await press("Skip");
  await sees("Logging in, 2 of 3");
  expect(await panel(/Logging in/).innerText()).toMatch(/a Cancelled.*b Running.*c Waiting/s);
  await press("Cancel");
  await panel(/Logging in/).waitFor({ state: "detached" });
  await until(() => signingIn().length === 0, "the sign-in to end");

  await press("Log in fine");
  await page.getByLabel("Sign-in code").waitFor();
  const [{ pid }] = signingIn();
  await dashboard.stop();
  expect(() => process.kill(pid, 0)).toThrow();
});

test("Refresh reads the quota and the keys, Disable and Enable edit the config, and keys stay hidden", async () => {
  const { api } = await startProviders();
  onTestFinished(() => api.close());
  const home = scratchHome(api);
  pool(home, [home.login("a"), home.tokenLogin("b"), home.login("twin", { person: "a" })]);
  await home.run(command(), ["keys", "add", "openrouter", "--no-check"], { input: secretOf("openrouter") });
  api.account("a").use("five_hour", 0.37).use("seven_day_overage_included", 0.9);
  const { page, card, panel, press, sees } = await visit((await start(home)).address);
  await sees("No current reading. Press Refresh");
  await sees("No reset is known yet.");
  await press("Refresh");
  await sees("74.50 of 100.00 USD left");
  await sees("63%");
  expect(await card("a").innerText()).toMatch(/5-hour.*63% left.*Weekly.*80% left.*Fable weekly.*10% left/s);
  // One seat in two folders comes back once (rule 18).
  const resets = await panel("Coming resets").getByRole("listitem").allInnerTexts();
  expect(resets.filter((text) => /5-hour\s+\+37%/.test(text))).toEqual([resets[0]]);
  expect(await panel("Usable now").locator(".track").count()).toBe(2);

  await press("Disable a");
  await panel("Next choice").getByText("goes to b").waitFor();
  expect(blockOf(home).accounts[0].enabled).toBe(false);
  await page.keyboard.press("Enter");
  await panel("Next choice").getByText("goes to a").waitFor();

  await page.getByText("Other providers' keys").click();
  await until(() => page.evaluate('localStorage.keys === "no"'), "the setting");
  await page.reload();
  await card("a").waitFor();
  expect(await page.getByText("74.50").isVisible()).toBe(false);
});

test("markup stays text, and nothing overflows 320 px, in either theme or the widget", async () => {
  const home = scratchHome();
  const store = pool(home, [
    { ...home.login("a"), label: MARKUP },
    { ...home.login("b"), label: "W".repeat(80) },
  ]);
  const [now, conversation, model] = [Date.now(), MARKUP, "claude-opus-5"];
  for (const id of ["a", "b"]) recordCourse(store, id, { window: "five_hour", used: 0.8, resetsInMs: 3 * HOUR }, 60);
  store.seats.set({ conversation, model, account: "a", origin: "gateway", since: now, lastAt: now });
  const unknown = { fromFiveHour: null, fromWeekly: null, toFiveHour: null, toWeekly: null };
  const move = { fromAccount: "b", toAccount: "a", reason: `\`${MARKUP}\`` };
  store.moves.add({ at: now, conversation, model, origin: "gateway", ...move, ...unknown });

  const viewport = { width: 320, height: 640 };
  const { page, card, sees } = await visit((await start(home)).address, { viewport, colorScheme: "dark" });
  await sees(/At this rate the pool runs out in/);
  await page.locator("canvas").waitFor();
  expect(await card(MARKUP).getByRole("listitem").innerText()).toContain(MARKUP);
  expect(await page.locator("#planted, main img").count()).toBe(0);
  const look = () =>
    page.evaluate("[document.documentElement.scrollWidth, getComputedStyle(document.body).backgroundColor]");
  expect(await look()).toEqual([320, "rgb(20, 19, 18)"]);
  await page.getByLabel("Theme").selectOption("light");
  expect(await look()).toEqual([320, "rgb(245, 243, 239)"]);

  await page.getByRole("link", { name: "Compact view" }).click();
  await page.getByRole("link", { name: "Full view" }).waitFor();
  await card(MARKUP).getByText("20%").waitFor();
  expect([await look(), await page.locator("canvas").count()]).toEqual([[320, "rgb(245, 243, 239)"], 0]);
});

test("old readings, a broken config, a stopped server and an old key are each said to be so", async () => {
  const home = scratchHome();
  const store = pool(home, [home.login("a")]);
  recordCourse(store, "a", { window: "seven_day", used: 0.4, resetsInMs: 50 * HOUR }, 1, Date.now() - 2 * HOUR);
  const first = await start(home);
  const { page, card, sees } = await visit(first.address);
  await card("a").getByText("Stale").waitFor();
  await sees("Read 2h ago");
  const config = readFileSync(home.paths.configFile, "utf8");
  home.write(".openclaw/openclaw.json", "{ plugins: ");
  await sees(/^Config: .*openclaw.json/);
  home.write(".openclaw/openclaw.json", config);

  await first.stop();
  await sees("The dashboard does not answer");
  expect(await card("a").innerText()).toContain("60% left");
  expect(await page.getByRole("button", { name: "Refresh" }).isDisabled()).toBe(true);
  const second = await start(home, ["--no-open", "--port", first.port]);
  await sees("This address lacks the current key");
  await page.goto(second.address);
  await page.getByText("Live", { exact: true }).waitFor();
});

test("--widget starts an app window with a ticket that works once, and never with the key (rule 21)", async () => {
  const home = scratchHome();
  pool(home, [home.login("a")]);
  script(home, "google-chrome", 'echo "$@" > "$HOME/opening" && mv "$HOME/opening" "$HOME/opened"');
  const { key } = await start(home, ["--widget", "--port", "0"], { DISPLAY: ":stand-in" });
  await until(() => existsSync(join(home.dir, "opened")), "the browser");
  const args = readFileSync(join(home.dir, "opened"), "utf8");
  expect(args).not.toContain(key);
  const [, address] = /^--app=(\S+) --window-size=/.exec(args)!;

  const widget = await visit(address);
  await widget.card("a").waitFor();
  await widget.page.reload();
  await widget.card("a").waitFor();
  await widget.sees("Full view");
  await (await visit(address)).sees("This address lacks the current key");
});
