import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Fault } from "../../../schemas/fault.ts";
import type { Run } from "../../claude/run.ts";
import { replaceFile } from "../../files/replace.ts";
import type { Argv, Autostart, ServiceFile } from "./autostart.ts";

export type Step = { write: ServiceFile } | { remove: string } | { run: Argv; optional?: boolean };

export const isInstalled = ({ files }: Autostart) => existsSync(files[0].path);

const tried = (commands: readonly Argv[] = []) => commands.map((run) => ({ run, optional: true }));

/** An installed service is stopped first, so that it starts again as the current version. */
export const installSteps = (service: Autostart): Step[] => [
  ...tried(isInstalled(service) ? service.stop : []),
  ...service.files.map((write) => ({ write })),
  ...service.start.map((run) => ({ run })),
];

export function uninstallSteps(service: Autostart): Step[] {
  if (!isInstalled(service)) return [];
  return [...tried(service.stop), ...service.files.map(({ path }) => ({ remove: path })), ...tried(service.forget)];
}

/** launchd refuses to load a service for a moment after it was unloaded. */
const START_TRIES = 3;

async function runStep(argv: Argv, optional: boolean, run: Run, env: NodeJS.ProcessEnv): Promise<void> {
  for (let tries = 1; ; tries += 1) {
    const { code, stderr } = await run(argv, { env: env as Record<string, string>, timeoutMs: 30_000 });
    if (code === 0 || optional) return;
    if (argv[1] !== "bootstrap" || tries === START_TRIES) {
      const cause = stderr.trim() || (code === null ? `${argv[0]} is not installed, or hung` : `exit code ${code}`);
      throw new Fault(`\`${argv.join(" ")}\` failed: ${cause}`, { next: "multi-clawd daemon" });
    }
    await sleep(1000);
  }
}

export async function applySteps(steps: readonly Step[], run: Run, env: NodeJS.ProcessEnv): Promise<void> {
  for (const step of steps) {
    if ("run" in step) await runStep(step.run, step.optional ?? false, run, env);
    else if ("remove" in step) await rm(step.remove, { force: true });
    else {
      const { path, text, encoding } = step.write;
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await replaceFile(path, Buffer.from(text, encoding), { mode: 0o600 });
    }
  }
}
