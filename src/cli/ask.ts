import inquirer from "inquirer";
import { plain } from "./print.ts";
import { screenWidth, wrap } from "./table.ts";

export const canAsk = () => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** A check returns what is wrong with an answer, if anything is. */
type Check = (answer: string) => string | undefined;

/** Left to itself, a prompt breaks in the middle of a word. This leaves room for its mark and a short answer. */
const fitted = (message: string) => wrap(plain(message), screenWidth({}) - 8, "  ");

export async function confirm(message: string, preset: boolean): Promise<boolean> {
  const question = { type: "confirm", name: "answer", message: await fitted(message), default: preset } as const;
  return (await inquirer.prompt(question)).answer;
}

/** `choices` maps each value to its short name, and to what is said of it while the cursor is on it. */
export async function select<T extends string>(
  message: string,
  choices: Record<T, readonly [string, string]>,
  preset: T,
): Promise<T> {
  const entries = Object.entries<readonly [string, string]>(choices);
  const list = await Promise.all(
    entries.map(async ([value, [name, text]]) => ({ value, name, description: await wrap(text, screenWidth({})) })),
  );
  const question = { type: "select", name: "answer", message, choices: list, default: preset, loop: false } as const;
  return (await inquirer.prompt(question)).answer;
}

export async function input(message: string, preset: string | undefined, check: Check): Promise<string> {
  const validate = (answer: string) => plain(check(answer.trim()) ?? "") || true;
  const question = { type: "input", name: "answer", message: await fitted(message), default: preset } as const;
  return (await inquirer.prompt({ ...question, validate })).answer.trim();
}

export async function hiddenInput(message: string, check: Check): Promise<string> {
  const validate = (answer: string) => check(answer) ?? true;
  return (await inquirer.prompt({ type: "password", name: "answer", message, validate })).answer;
}
