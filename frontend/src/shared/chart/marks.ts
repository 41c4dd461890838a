import type uPlot from "uplot";
import { t } from "../language";
import type { Mark, MarkKind } from "./types";

/** In order of precedence. Each outline is an SVG path about the origin, shared by the canvas and the legend. */
export const MARKS: Record<
  MarkKind,
  { label: () => string; color: string; outline: string; spacing: number }
> = {
  me: {
    label: () => t("You"),
    color: "var(--mantine-color-yellow-5)",
    outline: "M0-7.5l7.5 7.5l-7.5 7.5l-7.5-7.5z",
    spacing: 6,
  },
  person: {
    label: () => t("People"),
    color: "var(--mantine-color-yes-5)",
    outline: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    spacing: 32,
  },
  bot: {
    label: () => t("Bots"),
    color: "var(--mantine-color-bot-5)",
    outline: "M-3.5-3.5h7v7h-7z",
    spacing: 32,
  },
};

const CLEARANCE = 11;

export function cssColor(name: string): string {
  return `var(--mantine-color-${name}-text)`;
}

/** A canvas cannot read CSS variables. */
export function resolve(color: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(color.slice("var(".length, -1));
}

/** Marks of one kind keep their spacing and none covers another kind, so a crowd's trades leave the line readable. */
export function drawMarks(plot: uPlot, marks: Mark[]) {
  const { ctx } = plot;
  const ratio = devicePixelRatio;
  const taken: { left: number; top: number; kind: string }[] = [];
  ctx.save();
  ctx.setLineDash([]);
  ctx.lineWidth = 2.5;
  ctx.strokeStyle = resolve("var(--surface)");
  for (const [kind, { color, outline, spacing }] of Object.entries(MARKS)) {
    const path = new Path2D(outline);
    ctx.fillStyle = resolve(color);
    let lastLeft = -Infinity;
    for (const mark of marks) {
      if (mark.kind !== kind) continue;
      const left = plot.valToPos(mark.x, "x", true);
      if (left - lastLeft < spacing * ratio) continue;
      const top = plot.valToPos(mark.y, "y", true);
      if (
        taken.some((at) => at.kind !== kind && Math.hypot(at.left - left, at.top - top) < CLEARANCE * ratio)
      )
        continue;
      taken.push({ left, top, kind });
      lastLeft = left;
      ctx.setTransform(ratio, 0, 0, ratio, left, top);
      if (mark.settled !== undefined)
        ctx.fillRect(-0.75, 0, 1.5, (plot.valToPos(mark.settled, "y", true) - top) / ratio);
      ctx.stroke(path);
      ctx.fill(path);
    }
  }
  ctx.restore();
}

/** An upright rule at `x`, such as a replay's position. */
export function drawPlayhead(plot: uPlot, x: number) {
  plot.ctx.fillStyle = resolve("var(--mantine-color-text)");
  plot.ctx.fillRect(plot.valToPos(x, "x", true), plot.bbox.top, devicePixelRatio, plot.bbox.height);
}
