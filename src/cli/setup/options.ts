import { Option } from "@commander-js/extra-typings";
import { Fault } from "../../../schemas/fault.ts";
import { BROWSERS } from "../../accounts/browser.ts";
import { expandPath, type Paths } from "../../config/paths.ts";
import { isClaudeModel } from "../../pool/model.ts";

export const browserOption = () =>
  new Option("--browser <window>", "where the sign-in page opens; none only prints its address")
    .choices(BROWSERS)
    .default("private" as const);

export const objectionToModel = (model: string) =>
  isClaudeModel(model) && !/[\s/]/.test(model) ? undefined : "The pool runs Claude models, such as claude-opus-5";

/** A path from the command line. A token given in its place would end up in the config. */
export function pathArgument(path: string, { home }: Paths): string {
  if (!path.includes("sk-ant-")) return expandPath(path, home);
  throw new Fault("That is a token, where a path belongs", { call: true, next: "multi-clawd add --token-file" });
}
