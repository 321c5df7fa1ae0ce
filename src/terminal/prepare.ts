import type { Account } from "../../schemas/config/checked.ts";
import { messageOf } from "../../schemas/fault.ts";
import { carryAnswers } from "../claude/answers.ts";
import type { Run } from "./run.ts";

/** Readies an account's folder for a launch. A session can do without this, so a fault is told and stops nothing. */
export async function prepareFolder({ picker, world }: Run, account: Account, tell: (message: string) => void) {
  const { config } = picker;
  await carryAnswers(picker.siblingsOf(account), account, world.cwd).catch((error) => tell(messageOf(error)));
  if (!config.sync?.kinds?.length) return;
  const { sync } = await import("./sync/index.ts");
  for (const fault of (await sync(config, { only: account })).faults) tell(fault);
}
