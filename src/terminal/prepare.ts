import type { Account } from "../../schemas/config/checked.ts";
import { messageOf } from "../../schemas/fault.ts";
import { carryAnswers } from "../claude/answers.ts";
import type { Run } from "./run.ts";

/** Readies an account's folder for a launch. A session can do without this, so a fault is told and stops nothing. */
export async function prepareFolder({ picker, world }: Run, account: Account, tell: (message: string) => void) {
  const work = [carryAnswers(picker.siblingsOf(account), account, world.cwd)];
  for (const result of await Promise.allSettled(work)) if (result.status === "rejected") tell(messageOf(result.reason));
}
