/** A failure that the user can act on. `next` is the command to run; `call` marks a wrong call, which exits with 2. */
export class Fault extends Error {
  readonly next: string | undefined;
  readonly call: boolean;

  constructor(message: string, options: { next?: string; call?: boolean; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.next = options.next;
    this.call = options.call ?? false;
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown) => (error instanceof Error && "code" in error ? String(error.code) : undefined);

/** What the user can do about an error of the file system, where that is plain. */
export function remedyFor(error: unknown): string | undefined {
  const code = codeOf(error) ?? "";
  if (/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/.test(code)) return "free some disk space, then the same command again";
  if (/^(EACCES|EROFS|SQLITE_READONLY)/.test(code)) return "make that place writable, then the same command again";
  return undefined;
}

/** For `.catch(ifMissing(value))`: a file that is not there gives `value`, and any other error stands. */
export const ifMissing =
  <T>(value: T) =>
  (error: unknown): T => {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return value;
    throw error;
  };
