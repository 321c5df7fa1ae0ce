import { readOverview } from "../../claude/overview.ts";
import { modelNamed, usualModel } from "../../config/usual-model.ts";
import type { Define } from "../commands.ts";
import { loadAndWarn } from "../load.ts";
import { examples, print, printJson } from "../print.ts";
import { screenWidth } from "../table.ts";
import { drawOverview } from "../views/overview.ts";

export const define: Define = (command, context) =>
  command
    .option("--model <model>", "give each status for this model, whose own cap then counts")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("list", "list --model claude-fable-5", "list --json"))
    .action(async ({ model, json }) => {
      const loaded = loadAndWarn(context);
      const viewpoint = { model: modelNamed(model, loaded), usualModel: usualModel(loaded) };
      const overview = await readOverview(context.store, loaded.config, context.now(), viewpoint);
      if (json) printJson(overview);
      else if (overview.accounts.length === 0) print("There are no accounts yet; run `multi-clawd setup`.");
      else print(await drawOverview(overview, screenWidth(context.env)));
    });
