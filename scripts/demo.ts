// The pool at work: the real gateway and the real `claude`, in a scratch home, against a loopback stand-in API.
import { styleText } from "node:util";
import { StandInApi } from "../test/support/api/index.ts";
import { userTexts } from "../test/support/api/model.ts";
import { Gateway } from "../test/support/gateway.ts";
import { Home } from "../test/support/home.ts";
import { pack } from "../test/support/package.ts";

const note = (text: string) => console.log(styleText("dim", text));

/** The stand-in knows only what each request carries, so it can name the boat only if the history arrived. */
function reply(messages: unknown[]): string {
  const said = userTexts(messages);
  const boat = /boat is called (\w+)/.exec(said.join("\n"))?.[1];
  if (!boat) return "I don't know what your boat is called.";
  return said.at(-1)?.includes("?") ? `Your boat is called ${boat}.` : "Noted.";
}

const api = await StandInApi.start();
const home = new Home(api);
let gateway: Gateway | undefined;

async function cleanUp(): Promise<void> {
  await gateway?.stop();
  await api.close();
  home.remove();
}

async function say(gateway: Gateway, text: string): Promise<string> {
  const seen = api.requests.length;
  console.log(`\n${styleText("bold", "you")}    ${text}`);
  const answer = await gateway.turn("demo", text);
  for (const { account, status, body } of api.requests.slice(seen)) {
    const prompts = userTexts(body.messages).length;
    note(`       API: ${account}'s token, ${prompts} of your prompts → ${status === 200 ? "served" : "usage limit"}`);
  }
  const line = `${api.requests.at(-1)?.account}  ${answer.text}`;
  console.log(styleText("green", line));
  return line;
}

process.once("SIGINT", () => cleanUp().finally(() => process.exit(130)));
try {
  api.onRequest = ({ body }) => ({ reply: [{ type: "text", text: reply(body.messages) }] });
  note("Building and packing the plugin…");
  await pack();
  note("Installing it into OpenClaw, in a scratch home with two made-up logins…");
  const block = { accounts: [home.login("claw1"), home.login("claw2")], pool: { accounts: ["claw1", "claw2"] } };
  gateway = await Gateway.install(home, block, { agents: { defaults: { model: "clawd/claude-fable-5" } } });
  note("Starting the gateway (about 20 seconds)…");
  await gateway.start();

  await say(gateway, "My boat is called Halcyon.");
  await say(gateway, "She needs new sails.");
  api.account("claw1").exhaust();
  console.log(styleText("yellow", "\nclaw1 reaches its 5-hour limit."));
  const last = await say(gateway, "What is my boat's name?");
  if (last !== "claw2  Your boat is called Halcyon.")
    throw new Error("The second account did not have the conversation.");

  console.log(`\n${styleText("bold", "$ multi-clawd list")}\n${(await home.cli(["list"])).stdout}`);
} finally {
  note("\nStopping the gateway and removing the scratch home…");
  await cleanUp();
}
