import type { MyResults } from "../../api/schema";
import { Legend } from "../../shared/chart/Legend";
import { MARKS } from "../../shared/chart/marks";
import { percent } from "../../shared/format";
import { FORECASTERS } from "./results";
import classes from "./scores.module.css";

const [WIDTH, HEIGHT] = [250, 170];
const TICKS = [0, 0.5, 1];
const x = (probability: number) => probability * WIDTH;
const y = (probability: number) => (1 - probability) * HEIGHT;

/** What was said against what happened. A well calibrated forecaster lies on the diagonal. */
export function Calibration({ results }: { results: MyResults }) {
  const shown = FORECASTERS.map((each) => ({ ...each, bins: results[each.key]?.calibration ?? [] })).filter(
    ({ bins }) => bins.length,
  );
  const summary = shown.map(
    ({ name, bins }) =>
      `${name}: ${bins.map((bin) => `said ${percent(bin.forecast)}, happened ${percent(bin.observed)}`).join("; ")}.`,
  );
  return (
    <div>
      <svg
        className={classes.calibration}
        viewBox="-52 -12 320 220"
        role="img"
        aria-label={summary.join(" ")}
      >
        {TICKS.map((tick) => (
          <g key={tick}>
            <path d={`M0 ${y(tick)}h${WIDTH}M${x(tick)} 0v${HEIGHT}`} stroke="var(--line)" />
            <text x={-10} y={y(tick) + 4} textAnchor="end">
              {percent(tick)}
            </text>
            <text x={x(tick)} y={HEIGHT + 19} textAnchor="middle">
              {percent(tick)}
            </text>
          </g>
        ))}
        <path d={`M0 ${HEIGHT}L${WIDTH} 0`} stroke="var(--mantine-color-dimmed)" strokeDasharray="3 4" />
        <text x={WIDTH / 2} y={HEIGHT + 34} textAnchor="middle">
          Chance given
        </text>
        <text transform={`translate(-42 ${HEIGHT / 2}) rotate(-90)`} textAnchor="middle">
          Came true
        </text>
        {shown
          .toReversed()
          .map(({ mark, bins }) =>
            bins.map(({ forecast, observed }) => (
              <path
                key={mark + forecast}
                d={MARKS[mark].outline}
                transform={`translate(${x(forecast)} ${y(observed)})`}
                fill={MARKS[mark].color}
                stroke="var(--surface)"
              />
            )),
          )}
      </svg>
      <Legend marks={shown.map(({ name, mark }) => ({ kind: mark, label: name }))} />
    </div>
  );
}
