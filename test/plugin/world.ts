import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, onTestFailed } from "vitest";
import { type ModelRequest, StandInApi, tokenOf } from "../support/api/index.ts";
import { blocksOf } from "../support/api/model.ts";
import { Gateway } from "../support/gateway.ts";
import { Home } from "../support/home.ts";
import { HOST_WEDGED } from "../support/wedged.ts";

export const FABLE = "claude-fable-5";
export const OPUS = "claude-opus-5";

/** One of each kind of login, the token file as Notepad saves it. */
export function fourLogins(home: Home) {
  home.env.CLAW4_TOKEN = tokenOf("claw4");
  return [
    home.login("claw1", { folder: ".claude" }),
    home.login("claw2"),
    home.tokenLogin("claw3", `\ufeff${tokenOf("claw3")}\r\n`),
    { id: "claw4", oauthTokenRef: { source: "env", provider: "default", id: "CLAW4_TOKEN" } },
  ];
}

export const toolResults = ({ body }: ModelRequest) =>
  body.messages.flatMap(blocksOf).filter(({ type }: any) => type === "tool_result");

/** One real gateway for a test file. Each test begins with fresh accounts and an empty store. */
export function useGateway(setUp: (home: Home) => { block: object; host: object }, options?: { oldest: boolean }) {
  const world = {
    api: undefined as unknown as StandInApi,
    home: undefined as unknown as Home,
    gateway: undefined as unknown as Gateway,
    store: undefined as unknown as ReturnType<Home["store"]>,

    /** The answer's last line, after whatever was said around tool calls. */
    say: async (session: string, message: string, turn?: object) =>
      (await world.gateway.turn(session, message, turn)).text.split("\n").at(-1),

    /** A prompt that has Bash add a line to a file, and the number of times that it has. */
    counter(name: string) {
      const file = join(world.home.dir, `${name}.count`);
      const prompt = `[[Bash {"command":"echo ran >> ${file}"}]]`;
      return { prompt, count: () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").length - 1 : 0) };
    },

    /** These accounts run out as soon as a tool has run. */
    exhaustAfterTool(...accounts: string[]) {
      world.api.onRequest = (request) => {
        if (accounts.includes(request.account) && toolResults(request).length > 0)
          world.api.account(request.account).exhaust();
      };
    },

    /** As if every limit had reset. */
    refill() {
      const { requests } = world.api;
      world.api.reset();
      world.api.requests = requests;
      world.store.database.transact((sql) => sql("DELETE FROM facts").run());
    },
  };

  async function begin() {
    world.api = await StandInApi.start();
    world.home = new Home(world.api);
    const { block, host } = setUp(world.home);
    world.store = world.home.store();
    world.gateway = await Gateway.launch(world.home, { monitor: { poll: false }, ...block }, host, options);
  }
  async function end() {
    await world.gateway?.stop();
    await world.api.close();
    world.store.database.close();
    world.home.remove();
  }

  beforeAll(begin);
  beforeEach(async () => {
    if (HOST_WEDGED.test(world.gateway.log)) await end().then(begin);
    world.refill();
    world.api.reset();
    world.store.moves.clear();
    const seen = world.gateway.log.length;
    onTestFailed(() => console.log(world.gateway.log.slice(seen).slice(-4000)));
  });
  afterAll(end);
  return world;
}

export type World = ReturnType<typeof useGateway>;
