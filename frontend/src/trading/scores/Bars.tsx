import { MarkIcon } from "../../shared/chart/Legend";
import { MARKS } from "../../shared/chart/marks";
import { type Forecaster, forecasters } from "./results";
import classes from "./scores.module.css";

type Props = {
  label: string;
  values: Partial<Record<Forecaster, number | null>>;
  max: number;
  format(value: number): string;
};

/** One figure for the forecast, the participant and the bots, side by side. */
export function Bars({ label, values, max, format }: Props) {
  return (
    <table className={classes.bars}>
      <caption>{label}</caption>
      <tbody>
        {forecasters().map(({ key, name, mark }) => {
          const value = values[key];
          if (value == null) return null;
          return (
            <tr key={key}>
              <th scope="row">
                <MarkIcon kind={mark} /> {name}
              </th>
              <td aria-hidden>
                <span style={{ width: `${(100 * value) / max}%`, background: MARKS[mark].color }} />
              </td>
              <td>{format(value)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
