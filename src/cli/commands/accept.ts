import { Fault } from "../../../schemas/fault.ts";
import { acceptIdentity, describeIdentity, identityStanding } from "../../accounts/identity.ts";
import { usesToken } from "../../claude/files.ts";
import { DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { accountNamed } from "../load.ts";
import { examples, plain, print } from "../print.ts";

export const define: Define = (command, { store, now, load }) =>
  command
    .argument("<account>", "its id, position, folder or part of its email")
    .option(...DRY_RUN)
    .addHelpText("after", examples("accept claw2"))
    .action(async (name, { dryRun }) => {
      const account = await accountNamed(load(), name);
      const { id } = account;
      if (usesToken(account)) return print(`${id} uses a setup token, which has no identity to pin.`);
      const { identity, driftedFrom } = await identityStanding(store, account, now());
      if (!identity) throw new Fault(`Nobody is signed in to ${id}`, { next: `multi-clawd login ${id}` });
      if (!driftedFrom) return print(plain(`${id} is already pinned to ${describeIdentity(identity)}.`));
      if (!dryRun) acceptIdentity(store, id, identity, now());
      print(
        plain(
          `${id} ${dryRun ? "would be" : "is now"} pinned to ${describeIdentity(identity)}, in place of ${describeIdentity(driftedFrom)}.`,
        ),
      );
    });
