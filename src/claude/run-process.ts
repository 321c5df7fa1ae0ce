import { execa } from "execa";
import type { Run } from "./run.ts";

export const runProcess: Run = async ([program, ...args], { env, cwd, input = "", timeoutMs, signal }) => {
  const options = { env, cwd, input, timeout: timeoutMs, cancelSignal: signal, extendEnv: false, reject: false };
  const { exitCode, stdout, stderr } = await execa(program, args, options);
  return { code: exitCode ?? null, stdout, stderr };
};
