import { onTestFinished } from "vitest";
import { scratchWorld } from "../support/scratch.ts";
import { Terminal, type TerminalOptions } from "../support/tmux.ts";

/** A pool of signed-in accounts, for the current test. `block` adds to the config. */
export async function pooledWorld(ids: string[], block: any = {}) {
  const { api, home } = await scratchWorld();
  const accounts = ids.map((id) => home.login(id));
  const configure = (extra: any) => home.configure({ accounts, ...extra, pool: { accounts: ids, ...extra.pool } });
  configure(block);
  async function open(args: string[], options?: TerminalOptions) {
    const terminal = await Terminal.cli(home, args, options);
    onTestFinished(() => terminal.close());
    return terminal;
  }
  const sessions = async () => JSON.parse(String((await home.cli(["sessions", "--json"])).stdout)).sessions as any[];
  return { api, home, accounts, configure, open, sessions };
}
