import { setEnabled } from "../../accounts/entries.ts";
import { hasLastResort, isNative } from "../../install/last-resort.ts";
import { membersOf } from "../../pool/members.ts";
import { changeConfig, DRY_RUN } from "../change.ts";
import type { Define } from "../commands.ts";
import { idsNamed } from "../load.ts";
import { examples, warn } from "../print.ts";

/** `enable` and `disable`. */
export const defineSwitch =
  (enabled: boolean): Define =>
  (command, context) =>
    command
      .argument("<accounts...>", "each by id, position, folder or part of its email")
      .option(...DRY_RUN)
      .addHelpText("after", examples(`${command.name()} claw2`, `${command.name()} 2 3`))
      .action(async (names, { dryRun }) => {
        const edits = (await idsNamed(context.load(), names)).map((id) => setEnabled(id, enabled));
        const { result } = changeConfig(context, edits, { dryRun });
        const members = membersOf(result.config);
        if (hasLastResort(result) && members.some((member) => isNative(member) && !member.enabled))
          warn(
            "The chain's last resort, claude-cli, still bills the native login; `multi-clawd setup --no-last-resort` drops it.",
          );
        if (members.length > 0 && !members.some((member) => member.enabled))
          warn("Every account of the pool is disabled.");
      });
