import inquirer from "inquirer";
import { plain } from "./print.ts";

export const canAsk = () => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** A check returns what is wrong with an answer, if anything is. */
type Check = (answer: string) => string | undefined;

export async function confirm(message: string, preset: boolean): Promise<boolean> {
  return (await inquirer.prompt({ type: "confirm", name: "answer", message: plain(message), default: preset })).answer;
}

/** `choices` maps each value to its text. */
export async function select<T extends string>(message: string, choices: Record<T, string>, preset: T): Promise<T> {
  const list = Object.entries<string>(choices).map(([value, name]) => ({ value, name }));
  return (await inquirer.prompt({ type: "select", name: "answer", message, choices: list, default: preset })).answer;
}

export async function input(message: string, preset: string | undefined, check: Check): Promise<string> {
  const validate = (answer: string) => check(answer.trim()) ?? true;
  return (await inquirer.prompt({ type: "input", name: "answer", message, default: preset, validate })).answer.trim();
}

export async function hiddenInput(message: string, check: Check): Promise<string> {
  const validate = (answer: string) => check(answer) ?? true;
  return (await inquirer.prompt({ type: "password", name: "answer", message, validate })).answer;
}
