import { expect, test } from "vitest";
import type { Run } from "../../src/claude/run.ts";
import { notifyDesktop } from "../../src/monitor/notify.ts";

const ODD = `-x "d" $(touch ran) <b>\\n`;

async function callsOn(platform: NodeJS.Platform) {
  const calls: { argv: readonly string[]; env: Record<string, string> }[] = [];
  const run: Run = async (argv, { env }) => ({ code: calls.push({ argv, env }), stdout: "", stderr: "" });
  expect(await notifyDesktop({ title: "title", body: `${ODD}\u001b` }, { run, env: {}, platform })).toBe(false);
  return calls;
}

test("on Linux a notification's text is no option, markup or escape, and gdbus stands in for notify-send", async () => {
  const [first, second] = await callsOn("linux");
  expect(first.argv.slice(-3)).toEqual(["--", "title", '-x "d" $(touch ran) &lt;b&gt;\\\\n ']);
  expect([second.argv[0], JSON.parse(second.argv.at(-4)!)]).toEqual(["gdbus", '-x "d" $(touch ran) &lt;b&gt;\\n ']);
});

test("on macOS and Windows it is never part of the script", async () => {
  const [[mac], [windows]] = [await callsOn("darwin"), await callsOn("win32")];
  expect(mac.argv.slice(-3)).toEqual(["--", "title", `${ODD} `]);
  expect(windows.env.MULTI_CLAWD_BODY).toBe(`${ODD} `);
  expect([...mac.argv.slice(0, -1), ...windows.argv].join()).not.toContain("touch");
});
