import "uplot/dist/uPlot.min.css";
import { Stack, useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import uPlot from "uplot";
import type { Range } from "../../api/schema";
import { dateTime, duration, percent } from "../format";
import { quantity } from "../kinds/words";
import { t } from "../language";
import { CALENDAR_FROM_SECONDS } from "./calendar";
import { Legend } from "./Legend";
import { drawMarks, drawPlayhead, MARKS } from "./marks";
import { axisOptions, columns, seriesOptions, yScale } from "./options";
import type { Line, Mark, MarkKind } from "./types";

type Props = {
  lines: Line[];
  marks?: Mark[];
  /** For lines that follow a number, in its unit. */
  range?: Range | null;
  /** Where the x axis ends, if past the last point: a market's full duration, say. */
  xMax?: number;

  /** When x was 0. With it, a long axis shows the reader's own days and hours. */
  startMs?: number;
  playhead?: number;
  onSeek?: (x: number) => void;
  height?: number;
};

const NO_MARKS: Mark[] = [];

/** Prices on a fixed 0-100% scale, or a number on its own. Keep `lines` and `marks` memoised: a new array is a redraw. */
export function PriceChart({
  lines,
  marks = NO_MARKS,
  range,
  xMax,
  startMs,
  playhead,
  onSeek,
  height = 220,
}: Props) {
  const { ref, width } = useElementSize<HTMLDivElement>();
  const canvas = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [readout, setReadout] = useState("");
  const scheme = useComputedColorScheme();
  const isLong = Math.max(xMax ?? 0, lines[0]?.x.at(-1) ?? 0) > CALENDAR_FROM_SECONDS;
  const calendarMs = isLong ? startMs : undefined;
  const styles = JSON.stringify([
    range,
    calendarMs,
    lines.map(({ label, color, dash, band }) => [label, color, dash, !!band]),
  ]);
  const named = lines.filter(({ faint }) => !faint);
  const formatY = (y?: number) => (range && y !== undefined ? quantity(range, y) : percent(y));

  const decorate = useEffectEvent((chart: uPlot) => {
    drawMarks(chart, marks);
    if (playhead !== undefined) drawPlayhead(chart, playhead);
  });
  const xRange = useEffectEvent((min: number, max: number): [number, number] => [
    min ?? 0,
    Math.max(xMax ?? 0, max ?? 0) || 1,
  ]);
  const hover = useEffectEvent((chart: uPlot) => {
    const x = chart.posToVal(chart.cursor.left ?? -1, "x");
    const prices = named.map((line) => formatY(line.y[line.x.findLastIndex((at) => at <= x)]));
    const when = calendarMs ? dateTime(calendarMs + x * 1000) : duration(x);
    setReadout(chart.cursor.idx == null ? "" : `${when} · ${prices.join(" · ")}`);
  });
  const seek = useEffectEvent((chart: uPlot, left: number) => onSeek?.(chart.posToVal(left, "x")));
  const create = useEffectEvent((target: HTMLElement) => {
    const options: uPlot.Options = {
      width,
      height,
      padding: [10, 18, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false } },
      scales: { x: { time: false, range: (_, min, max) => xRange(min, max) }, y: yScale(range) },
      axes: axisOptions(range, calendarMs),
      hooks: { draw: [(chart) => decorate(chart)], setCursor: [(chart) => hover(chart)] },
      ...seriesOptions(lines),
    };
    const chart = new uPlot(options, columns(lines), target);
    chart.over.addEventListener("click", (event) => seek(chart, event.offsetX));
    return chart;
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: uPlot takes colours and series only when built
  useEffect(() => {
    if (!canvas.current || !width) return;
    const chart = create(canvas.current);
    plot.current = chart;
    return () => chart.destroy();
  }, [width, height, scheme, styles]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the hooks above read these as they draw
  useEffect(() => plot.current?.setData(columns(lines)), [lines, marks, xMax, playhead]);

  const keys = (Object.keys(MARKS) as MarkKind[])
    .filter((kind) => marks.some((mark) => mark.kind === kind))
    .map((kind) => ({ kind, label: MARKS[kind].label() }));
  const summary = named.map(({ label, y, band }) => {
    const move = { line: label, first: formatY(y[0]), last: formatY(y.at(-1)) };
    if (!band) return t("{line} went from {first} to {last}.", move);
    const ends = { low: formatY(band.low.at(-1)), high: formatY(band.high.at(-1)) };
    return t("{line} went from {first} to {last}, in a band from {low} to {high}.", { ...move, ...ends });
  });
  return (
    <Stack ref={ref} gap={4} miw={0}>
      <div ref={canvas} role="img" aria-label={summary.join(" ")} style={{ height, contain: "strict" }} />
      <Legend lines={named} marks={keys} readout={readout} />
    </Stack>
  );
}
