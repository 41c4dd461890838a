import { Group, Stack, Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { percent } from "../format";
import { sentences, t } from "../language";
import { MarkIcon } from "./Legend";
import { cssColor, MARKS } from "./marks";
import type { MarkKind } from "./types";

type Point = { x: number; y: number; weight?: number };
/** With a `mark`, the points are drawn as that mark and are not joined. */
type Curve = { label: string; points: Point[]; mark?: MarkKind };

type Props = {
  curves: Curve[];
  xLabel: string;
  yLabel: string;
  /** Where the y axis starts. Both axes are shares and end at 100%. */
  yMin?: number;
  diagonal?: boolean;
  /** An upright rule, such as the user's choice. */
  rule?: number;
  height?: number;
};

const COLORS = ["ink", "no", "yes", "gray", "yellow", "bot"];
const DASHES = [undefined, "7 4", "2 4", "10 4 2 4"];
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
const MARGIN = { left: 42, right: 18, top: 26, bottom: 42 };

function stroke(index: number) {
  const color = cssColor(COLORS[index % COLORS.length] ?? "ink");
  return { stroke: color, strokeWidth: 2, strokeDasharray: DASHES[index % DASHES.length], fill: "none" };
}

/** A few curves of one share against another. A point with a weight gets a dot of that area. */
export function CurveChart({ curves, xLabel, yLabel, yMin = 0, diagonal, rule, height = 260 }: Props) {
  const { ref, width } = useElementSize();
  const left = (x: number) => MARGIN.left + x * (width - MARGIN.left - MARGIN.right);
  const top = (y: number) => MARGIN.top + ((1 - y) / (1 - yMin)) * (height - MARGIN.top - MARGIN.bottom);
  const heaviest = Math.max(...curves.flatMap(({ points }) => points.map(({ weight }) => weight ?? 0)));
  const inWords = curves.map(
    ({ label, points }) =>
      `${label}: ${points.map(({ x, y }) => t("{y} at {x}", { y: percent(y), x: percent(x) })).join(", ")}.`,
  );
  return (
    <Stack ref={ref} gap={4} miw={0}>
      <svg
        width="100%"
        height={height}
        role="img"
        aria-label={sentences(t("{y}, by {x}.", { y: yLabel, x: xLabel }), ...inWords)}
      >
        <g fontSize={12} fill="var(--mantine-color-dimmed)" textAnchor="middle">
          <text y={12} textAnchor="start">
            {yLabel}
          </text>
          <text x={left(0.5)} y={height - 4}>
            {xLabel}
          </text>
          {QUARTERS.map((quarter) => {
            const y = yMin + quarter * (1 - yMin);
            return (
              <g key={quarter}>
                <path d={`M${left(0)} ${top(y)}H${left(1)}`} stroke="var(--line)" />
                <text x={left(0) - 8} y={top(y) + 4} textAnchor="end">
                  {percent(y)}
                </text>
                <text x={left(quarter)} y={top(yMin) + 18}>
                  {percent(quarter)}
                </text>
              </g>
            );
          })}
        </g>
        <g stroke="var(--mantine-color-dimmed)" strokeDasharray="3 3">
          {diagonal && <path d={`M${left(0)} ${top(0)}L${left(1)} ${top(1)}`} />}
          {rule !== undefined && <path d={`M${left(rule)} ${top(1)}V${top(yMin)}`} />}
        </g>
        {curves.map(
          ({ label, points, mark }, index) =>
            !mark && (
              <g key={label} fill={stroke(index).stroke}>
                <polyline
                  points={points.map(({ x, y }) => `${left(x)},${top(y)}`).join(" ")}
                  {...stroke(index)}
                />
                {points.map(
                  ({ x, y, weight }) =>
                    !!weight && (
                      <circle key={x} cx={left(x)} cy={top(y)} r={2 + 4 * Math.sqrt(weight / heaviest)} />
                    ),
                )}
              </g>
            ),
        )}
        {/* The first curve's marks lie on top. */}
        {curves.toReversed().map(
          ({ label, points, mark }) =>
            mark && (
              <g key={label} fill={MARKS[mark].color} stroke="var(--surface)">
                {points.map(({ x, y }) => (
                  <path key={x} d={MARKS[mark].outline} transform={`translate(${left(x)} ${top(y)})`} />
                ))}
              </g>
            ),
        )}
      </svg>
      {(curves.length > 1 || curves[0]?.mark) && (
        <Group gap="sm" style={{ rowGap: 2 }}>
          {curves.map(({ label, mark }, index) => (
            <Group key={label} gap={mark ? 4 : 0} wrap="nowrap">
              {mark ? (
                <MarkIcon kind={mark} />
              ) : (
                <svg width={28} height={8} aria-hidden="true">
                  <path d="M0 4h24" {...stroke(index)} />
                </svg>
              )}
              <Text size="xs" c="dimmed">
                {label}
              </Text>
            </Group>
          ))}
        </Group>
      )}
    </Stack>
  );
}
