import type { ChainReport, Finding } from "../../../schemas/output/chain.ts";
import { faultsIn } from "../chain/audit.ts";
import { paint, plain } from "../print.ts";
import { wrap } from "../table.ts";

const HEADINGS = { config: "openclaw.json", cron: "Cron jobs", session: "Session pins" };
const SHOWN_OF_A_STORE = 10;

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

async function drawFinding({ severity, location, ref, problem, fix }: Finding, width: number): Promise<string> {
  const mark = severity === "fault" ? paint("red", "fault") : paint("yellow", "note ");
  const indent = " ".repeat(8);
  return [
    `  ${mark} ${paint("bold", plain(location))}`,
    indent + (await wrap(plain(`${ref} ${problem}`), width - indent.length)).replaceAll("\n", `\n${indent}`),
    // A fix is not folded, so that its command can be copied.
    `${indent}${paint("dim", "fix:")} ${plain(fix)}`,
  ].join("\n");
}

function summaryOf(report: ChainReport): string {
  const { pool, checked, notChecked } = report;
  const faults = faultsIn(report);
  const fixable = faults.filter((fault) => fault.fixable).length;
  const clean = notChecked.length > 0 ? "No fault in what could be read." : "No fault.";
  return [
    `Checked ${counted(checked.config, "ref")} in the config, ${checked.cron} in cron jobs and ${counted(checked.session, "session pin")}.`,
    faults.length > 0 ? paint("red", `${counted(faults.length, "fault")}.`) : paint("green", clean),
    ...(fixable > 0 ? [`\`multi-clawd chain --fix\` repairs ${fixable}.`] : []),
    ...(pool ? [] : ["There is no pool to bypass yet; run `multi-clawd setup`."]),
  ].join(" ");
}

export async function drawChain(report: ChainReport, showsAll: boolean, width: number): Promise<string> {
  const sections = [...Map.groupBy(report.findings, ({ source }) => source)].map(async ([source, findings]) => {
    const faultsFirst = findings.toSorted((a, b) => Number(a.severity === "note") - Number(b.severity === "note"));
    const shown = showsAll || source === "config" ? faultsFirst : faultsFirst.slice(0, SHOWN_OF_A_STORE);
    const lines = await Promise.all(shown.map((finding) => drawFinding(finding, width)));
    const more = findings.length > shown.length ? [`  and ${findings.length - shown.length} more; add --all`] : [];
    return [HEADINGS[source], ...lines, ...more].join("\n");
  });
  const unread = report.notChecked.map(({ file, cause }) =>
    wrap(`${paint("yellow", "Not checked:")} ${plain(`${file}: ${cause}`)}`, width, "  "),
  );
  return (await Promise.all([...sections, ...unread, wrap(summaryOf(report), width)])).join("\n\n");
}
