/** `claude-opus-4-8-20260101[1m]` becomes `opus-4-8`; so does the display name `Opus 4.8`. */
export function modelKey(model: string): string {
  return model
    .toLowerCase()
    .replace(/\[.*$/, "")
    .replace(/[\s._]+/g, "-")
    .replace(/^claude-|-\d{8}$|-latest$/g, "");
}

/** Whether a name is a Claude model's id or one of Claude Code's aliases for a family. */
export const isClaudeModel = (name: string) => /^(claude-|(fable|opus|sonnet|haiku)\b)/i.test(name);

/** Resellers write `claude-opus-4.8`, which Claude Code does not know. */
export const claudeCodeId = (model: string) => model.replace(/(\d)\.(\d)/g, "$1-$2");

/** The family of a model id, alias or display name: `opus`, `sonnet`, `fable`, or whatever comes next. */
export const familyOf = (model: string) => modelOf(model).family;

/** A model with the two scopes that can bind it, worked out once for a choice. */
export interface Model {
  id: string;
  key: string;
  family: string;
}

export function modelOf(id: string): Model {
  if (/^[a-z]+$/.test(id)) return { id, key: id, family: id };
  const key = modelKey(id);
  return { id, key, family: /[a-z]+/.exec(key)?.[0] ?? id };
}

/** No scope means the whole account. Otherwise a scope is a family (`opus`) or one model (`opus-4-8`). */
export const binds = (scope: string | undefined, model: Model) =>
  scope === undefined || scope === model.family || scope === model.key;
