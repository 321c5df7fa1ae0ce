// Preloaded into the command. It kills the process after the Nth call that changes a file; a write is done in part.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

let left = Number(process.env.CRASH_AT);
for (const name of ["writeFileSync", "writeSync", "fsyncSync", "chmodSync", "renameSync", "rmSync"] as const) {
  const real: (...args: any[]) => unknown = fs[name];
  Object.assign(fs, {
    [name](...args: any[]) {
      if (--left !== 0) return real(...args);
      if (name.startsWith("write")) real(args[0], args[1].slice(0, 10));
      else real(...args);
      return process.kill(process.pid, "SIGKILL");
    },
  });
}
syncBuiltinESMExports();
