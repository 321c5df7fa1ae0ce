import type { Settings } from "./load.ts";
import { listSelectors, resolverFor } from "./model-refs.ts";

/** The model that a user means by an id, a ref or an alias. */
export const modelNamed = (name: string | undefined, { hostConfig }: Settings) =>
  name ? resolverFor(hostConfig)(name).model : undefined;

/** The first model that the host's config asks of the pool. */
export function usualModel({ hostConfig, config: { pool } }: Settings): string | undefined {
  const refs = pool ? listSelectors(hostConfig).flatMap((selector) => selector.refs) : [];
  return refs.find(({ backend }) => backend === pool?.id)?.model ?? pool?.defaultModel;
}
