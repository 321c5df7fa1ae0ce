import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { History, PoolView } from "../../../schemas/dashboard.ts";
import type { PoolUsage } from "../../../schemas/output/usage.ts";
import { percent } from "../../pool/describe.ts";
import { FIVE_HOUR, WEEKLY } from "../../pool/evidence.ts";
import { linesOf } from "./lines.ts";
import type { Link } from "./link.ts";
import { Name, Panel } from "./parts.tsx";
import { drawPlot } from "./plot.ts";
import { useSetting } from "./setting.ts";
import { hueOf, useView } from "./view.ts";
import { clock, countdown } from "./words.ts";

const HOUR = 3_600_000;
const HISTORY_MS = 5 * 60_000;
const ticks = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(undefined, options);

const SPANS = {
  [FIVE_HOUR]: { name: "5-hour", aheadMs: 5 * HOUR, tick: ticks({ hour: "numeric" }) },
  [WEEKLY]: { name: "Weekly", aheadMs: 168 * HOUR, tick: ticks({ month: "short", day: "numeric" }) },
};
const WINDOWS = [FIVE_HOUR, WEEKLY] as const;

function describeForecast(usage: PoolUsage | undefined, now: number): string {
  const { runsOutAt, perHour, unused = 0 } = usage ?? {};
  if (runsOutAt !== undefined && runsOutAt <= now) return "The pool has none of this quota left.";
  if (runsOutAt) return `At this rate the pool runs out in ${countdown(runsOutAt, now)}, at ${clock(runsOutAt, now)}.`;
  if (perHour === undefined) return "There is too little history for a forecast.";
  return `At this rate the pool lasts until its resets${unused >= 0.01 ? `, and ${percent(unused)} goes unused` : ""}.`;
}

function useSystemScheme(): boolean {
  const query = useMemo(() => matchMedia("(prefers-color-scheme: dark)"), []);
  const [isDark, setDark] = useState(query.matches);
  useEffect(() => {
    query.onchange = () => setDark(query.matches);
  }, [query]);
  return isDark;
}

export function UsageChart({ link, pool, theme }: { link: Link; pool: PoolView; theme: string }) {
  const { accounts, at } = useView();
  const [window, setWindow] = useSetting("window", WINDOWS);
  const [history, setHistory] = useState<History>();
  const [point, setPoint] = useState<number>();
  const box = useRef<HTMLDivElement>(null);
  const [isDark, period] = [useSystemScheme(), Math.floor(at / HISTORY_MS)];
  const { aheadMs, tick } = SPANS[window];
  const usage = pool.outlook?.windows.find((own) => own.window === window);
  const runsOutAt = usage?.runsOutAt;
  const members = useMemo(() => accounts.filter(({ pooled }) => pooled), [accounts]);
  const chart = useMemo(
    () => (history?.window === window ? linesOf(history, members, aheadMs, at) : undefined),
    [history, window, members, aheadMs, at],
  );

  // A failure shows as the lost connection, and the next period asks again.
  useEffect(() => void link.history(window).then(setHistory, () => {}), [link, window, period]);
  useEffect(() => {
    if (!box.current || !chart?.lines.length) return;
    const marks = [{ at, text: "now", colour: "var(--muted)" }];
    if (runsOutAt && runsOutAt > at) marks.push({ at: runsOutAt, text: "pool runs out", colour: "var(--bad)" });
    const lines = chart.lines.map((line) => ({ ...line, colour: hueOf(accounts, line.account) }));
    return drawPlot(box.current, { times: chart.times, lines, marks, tick, onPoint: setPoint });
  }, [chart, accounts, at, runsOutAt, tick, theme, isDark]);

  const choices = WINDOWS.map((own) => (
    <button key={own} type="button" aria-pressed={own === window} onClick={() => setWindow(own)}>
      {SPANS[own].name}
    </button>
  ));
  const pointedAt = chart?.times[point ?? -1];
  return (
    <Panel title="Quota left" class="chart" aside={<div class="choices">{choices}</div>}>
      <p class={runsOutAt ? "forecast bad" : "forecast"}>{describeForecast(usage, at)}</p>
      {chart?.lines.length === 0 && <p class="empty">The chart begins with the first reading.</p>}
      <div ref={box} class="plot" aria-hidden="true" />
      <p class="legend">
        {chart?.lines.map(({ account, past, forecast }) => {
          const left = past[point ?? -1] ?? forecast[point ?? -1];
          return (
            <span key={account}>
              <Name id={account} /> {typeof left === "number" && `${Math.round(left)}%`}
            </span>
          );
        })}
        <span class="muted">{pointedAt ? clock(pointedAt, at) : chart?.lines[0] && "dashed: forecast"}</span>
      </p>
    </Panel>
  );
}
