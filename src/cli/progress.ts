import { plain } from "./print.ts";

/** Shows a spinner on stderr while `work` runs, where stderr is a terminal. `update` changes its text. */
export async function withProgress<T>(text: string, work: (update: (text: string) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return work(() => {});
  const { default: yoctoSpinner } = await import("yocto-spinner");
  const spinner = yoctoSpinner({ text: plain(text) }).start();
  try {
    return await work((next) => {
      spinner.text = plain(next);
    });
  } finally {
    spinner.stop();
  }
}
