import { type Static, Type } from "@sinclair/typebox";

/** `config show --json`. */
export const ConfigShown = Type.Object({
  file: Type.String(),
  config: Type.Unknown({ description: "The block as OpenClaw sees it, faults included. Secrets are hidden." }),
  problems: Type.Array(Type.String()),
});
export type ConfigShown = Static<typeof ConfigShown>;

/** `config keys --json`. */
export const ConfigKeys = Type.Object({
  keys: Type.Array(
    Type.Object({
      key: Type.String(),
      type: Type.String(),
      description: Type.String(),
      default: Type.Optional(Type.Unknown()),
    }),
  ),
});
export type ConfigKeys = Static<typeof ConfigKeys>;

/** `config get --json`. */
export const ConfigValue = Type.Object({
  key: Type.String(),
  value: Type.Unknown({ description: "The value, else the default, else null." }),
  isSet: Type.Boolean(),
});
export type ConfigValue = Static<typeof ConfigValue>;
