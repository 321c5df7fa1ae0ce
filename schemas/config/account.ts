import { type Static, Type } from "@sinclair/typebox";

export const BackendId = (description: string) =>
  Type.String({
    pattern: "^[a-z0-9][a-z0-9_-]{0,63}$",
    description,
    expected: "lower-case letters, digits, - and _, 64 at most",
  });

export const Text = (description: string) => Type.String({ minLength: 1, description });

export const SecretRef = Type.Object(
  {
    source: Text("The kind of OpenClaw secret provider: env, file, exec or store."),
    provider: Text("The provider's name under secrets.providers."),
    id: Text("The secret's id within that provider."),
  },
  { description: "An OpenClaw secret reference to a token from `claude setup-token`." },
);
export type SecretRef = Static<typeof SecretRef>;

export const AccountConfig = Type.Object(
  {
    id: BackendId("The account's name, and its backend id in model refs such as claw2/claude-fable-5."),
    label: Type.Optional(Type.String({ description: "A name to show." })),
    native: Type.Optional(Type.Boolean({ description: "Use the login that plain `claude` uses." })),
    configDir: Type.Optional(Text("The folder that holds this account's Claude Code login and transcripts.")),
    oauthTokenFile: Type.Optional(Text("A file that holds only a token from `claude setup-token`.")),
    oauthTokenRef: Type.Optional(SecretRef),
    enabled: Type.Optional(
      Type.Boolean({ default: true, description: "false keeps automatic choices off this account." }),
    ),
    reserve: Type.Optional(
      Type.Number({
        minimum: 0,
        exclusiveMaximum: 1,
        default: 0,
        description: "The share of each window that gateway turns leave for the terminal and for plain `claude`.",
        expected: "a fraction from 0 to under 1, such as 0.2",
      }),
    ),
    planSize: Type.Optional(
      Type.Number({
        exclusiveMinimum: 0,
        description: "The plan's quota as a multiple of Pro's, where the login does not say it: 5 or 20 for Max.",
        expected: "a number over 0, such as 5",
      }),
    ),
    direct: Type.Optional(
      Type.Boolean({ default: false, description: "`direct sync` stores this account's setup token in OpenClaw." }),
    ),
    directProfile: Type.Optional(
      Text("An existing OpenClaw anthropic profile that stands for it on the direct route."),
    ),
    models: Type.Optional(Type.Array(Text("A model id."), { description: "Extra catalog rows for this backend." })),
    defaultModel: Type.Optional(Text("The model that probes use.")),
  },
  // These have no say in who pays or whether the account may serve, so a fault in one does not take the account out.
  { dispensable: ["label", "planSize", "direct", "directProfile", "models", "defaultModel"] },
);
export type AccountConfig = Static<typeof AccountConfig>;
