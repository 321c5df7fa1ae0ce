import UPlot from "uplot";
import type { Line } from "./lines.ts";

const HEIGHT = 236;
const FONT = "12px system-ui, sans-serif";

export interface Drawing {
  times: number[];
  lines: (Line & { colour: string })[];
  marks: { at: number; text: string; colour: string }[];
  tick: Intl.DateTimeFormat;
  /** The index of the time under the pointer. */
  onPoint: (index: number | undefined) => void;
}

/** A canvas takes no CSS variables, so an element works each colour out. */
function resolve(box: HTMLElement, colour: string): string {
  box.style.color = colour;
  return getComputedStyle(box).color;
}

/** Draws the chart in `box` and keeps it as wide as that. Returns what removes it. */
export function drawPlot(box: HTMLElement, { times, lines, marks, tick, onPoint }: Drawing): () => void {
  const axis = { stroke: resolve(box, "var(--muted)"), font: FONT, ticks: { show: false } };
  const drawMarks = (plot: UPlot) => {
    const { ctx, bbox } = plot;
    const scale = UPlot.pxRatio;
    ctx.save();
    ctx.font = FONT.replace("12", String(12 * scale));
    ctx.textBaseline = "bottom";
    for (const [index, { at, text, colour }] of marks.entries()) {
      const x = plot.valToPos(at, "x", true);
      ctx.fillStyle = resolve(box, colour);
      ctx.fillRect(x, bbox.top, scale, bbox.height);
      // The first label ends at its line and the second starts at its own, so that they never overlap.
      const width = ctx.measureText(text).width;
      ctx.textAlign = "left";
      ctx.fillText(
        text,
        index === 0 ? x - width : Math.min(x + 2 * scale, ctx.canvas.width - width),
        bbox.top - 3 * scale,
      );
    }
    ctx.restore();
  };
  const series = lines.flatMap(({ colour }) => {
    const line = { stroke: resolve(box, colour), points: { show: false } };
    return [
      { ...line, width: 2 },
      { ...line, width: 1.5, dash: [4 * UPlot.pxRatio, 4 * UPlot.pxRatio] },
    ];
  });
  const options: UPlot.Options = {
    width: box.clientWidth,
    height: HEIGHT,
    ms: 1,
    padding: [20, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { y: { range: [0, 100] } },
    axes: [
      {
        ...axis,
        size: 26,
        space: 64,
        grid: { show: false },
        values: (_, splits) => splits.map((at) => tick.format(at)),
      },
      {
        ...axis,
        size: 44,
        grid: { stroke: resolve(box, "var(--line)"), width: 1 },
        splits: [0, 25, 50, 75, 100],
        values: (_, splits) => splits.map((left) => `${left}%`),
      },
    ],
    series: [{}, ...series],
    hooks: { draw: [drawMarks], setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)] },
  };
  const plot = new UPlot(options, [times, ...lines.flatMap(({ past, forecast }) => [past, forecast])], box);
  const resizing = new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height: HEIGHT }));
  resizing.observe(box);
  return () => {
    resizing.disconnect();
    plot.destroy();
  };
}
