import { credits } from "../../shared/format";
import classes from "./Ticket.module.css";

/** The gain or loss on the whole stake under each outcome. */
export function Outcomes({ ifYes, ifNo }: { ifYes: number; ifNo: number }) {
  return (
    <dl className={classes.outcomes}>
      {Object.entries({ YES: ifYes, NO: ifNo }).map(([side, gain]) => (
        <div key={side}>
          <dt>
            If {side}, you {gain < 0 ? "lose" : "win"}
          </dt>
          <dd>{credits(Math.abs(gain))}</dd>
        </div>
      ))}
    </dl>
  );
}
