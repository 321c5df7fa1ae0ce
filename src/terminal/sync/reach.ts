import type { Account, Config } from "../../../schemas/config/checked.ts";
import type { SyncKind } from "../../../schemas/config/sync.ts";
import { membersOf, projectFor } from "../../pool/members.ts";

/** Whether one account's item of a kind may go to another. `dir` is for an item that applies in one directory. */
export type Reach = (from: Account, to: Account, kind: SyncKind, dir?: string) => boolean;

/**
 * An item goes to an account only if that shows it to no work which could not see it already. So an account that two
 * projects, or a project and the pool, have in common is no bridge between them.
 */
export function reachOf(config: Config): Reach {
  const scopes = [undefined, ...config.projects].map((project) => ({
    project,
    folders: new Set(membersOf(config, project).map(({ folder }) => folder)),
  }));
  const pool = scopes[0]?.folders;
  return (from, to, kind, dir) => {
    const home = dir === undefined ? undefined : projectFor(config, dir);
    const served = scopes.filter(({ folders }) => folders.has(to.folder));
    return (
      from.folder !== to.folder &&
      Boolean(config.sync?.kinds?.includes(kind)) &&
      served.some(({ project }) => dir === undefined || project === home) &&
      served.every(
        ({ project, folders }) =>
          folders.has(from.folder) || (project?.inherit?.includes(kind) && pool?.has(from.folder)),
      )
    );
  };
}
