import type { Result } from "../../../schemas/output/doctor.ts";
import type { Overview } from "../../../schemas/output/overview.ts";
import type { Loaded } from "../../config/load.ts";
import type { Context } from "../context.ts";

/** All that a check looks at. */
export interface Scene extends Context, Loaded {
  overview: Overview;
  platform: NodeJS.Platform;
}

/** One topic of `doctor`. Checks run side by side and know nothing of each other; one with no result is not shown. */
export interface Check {
  id: string;
  title: string;
  run: (scene: Scene) => Result[] | Promise<Result[]>;
}

const result =
  (level: Result["level"]) =>
  (message: string, fix?: string): Result => ({ level, message, fix });

export const ok = result("ok");
export const info = result("info");
export const warn = result("warn");
export const fail = result("fail");

/** The same result, said of an account. */
export const about = (account: string, own: Result): Result => ({ ...own, account });

/** The results, or an `ok` where there are none. */
export const orOk = (results: Result[], message: string) => (results.length > 0 ? results : [ok(message)]);
