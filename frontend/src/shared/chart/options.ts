import uPlot from "uplot";
import type { Range } from "../../api/schema";
import { duration, percent } from "../format";
import { ticksOf } from "../kinds/scale";
import { shortFigure } from "../kinds/words";
import { calendarLabel, calendarTicks } from "./calendar";
import { cssColor, resolve } from "./marks";
import type { Line } from "./types";

// Ticks on round seconds, minutes, hours and days.
const SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
const TIME_STEPS = [...SECONDS, ...[1, 2, 3, 4, 7, 14, 30, 90, 365].map((days) => days * 86400)];

const steps = uPlot.paths.stepped?.({ align: 1 });

/** The columns that uPlot draws: x, then each line followed by its band's two edges. */
export function columns(lines: Line[]): uPlot.AlignedData {
  const tables = lines.map(
    ({ x, y, band }): uPlot.AlignedData => [x, y, ...(band ? [band.low, band.high] : [])],
  );
  return tables.length > 1 ? uPlot.join(tables) : (tables[0] ?? [[]]);
}

export function seriesOptions(lines: Line[]): Pick<uPlot.Options, "series" | "bands"> {
  const series: uPlot.Series[] = [{}];
  const bands: uPlot.Band[] = [];
  const common = { paths: steps, spanGaps: true, points: { show: false } };
  for (const { label, color = "ink", dash, band, faint } of lines) {
    const stroke = resolve(faint ? "var(--mantine-color-gray-5)" : cssColor(color));
    const fill = lines.length === 1 && !band ? `${stroke}12` : undefined;
    series.push({
      ...common,
      label,
      stroke,
      fill,
      dash: dash?.map((n) => n * devicePixelRatio),
      width: faint ? 0.5 : 2,
    });
    if (!band) continue;
    series.push({ ...common, width: 0 }, { ...common, width: 0 });
    bands.push({ series: [series.length - 1, series.length - 2], fill: `${stroke}26` });
  }
  return { series, bands };
}

export function yScale(range?: Range | null): uPlot.Scale {
  return range ? { range: () => [range.min, range.max], distr: range.log ? 3 : 1 } : { range: [0, 1] };
}

export function axisOptions(range?: Range | null, startMs?: number): uPlot.Axis[] {
  const splits = range ? ticksOf(range) : [0, 0.25, 0.5, 0.75, 1];
  const labels = splits.map((tick) => (range ? shortFigure(tick) : percent(tick)));
  const common = {
    stroke: resolve("var(--mantine-color-dimmed)"),
    font: `12px ${resolve("var(--mantine-font-family)")}`,
    ticks: { show: false },
  };
  return [
    {
      ...common,
      size: 28,
      gap: 10,
      space: 70,
      grid: { show: false },
      incrs: TIME_STEPS,
      values: (_, ticks) => ticks.map((x) => (startMs ? calendarLabel(startMs + x * 1000) : duration(x))),
      ...(startMs && { splits: (_, __, ___, max, step) => calendarTicks(startMs, max, step) }),
    },
    {
      ...common,
      size: 14 + 7 * Math.max(4, ...labels.map(({ length }) => length)),
      grid: { stroke: resolve("var(--line)"), width: 1 },
      splits: () => splits,
      filter: () => splits,
      values: () => labels,
    },
  ];
}
