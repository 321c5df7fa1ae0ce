/** Text from a user or a file, with the control characters that could drive a terminal made visible. */
export const plain = (text: string) => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

/** JSON escapes only some of those characters by itself. */
export const plainJson = (value: unknown, indent: number) =>
  JSON.stringify(value, null, indent).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** One word for a POSIX shell, quoted only if it needs to be. */
export const shellWord = (text: string) => (/^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export const isOlder = (version: string, than: string) => version.localeCompare(than, "en", { numeric: true }) < 0;
