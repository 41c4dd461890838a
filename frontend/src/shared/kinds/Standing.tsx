import { percent } from "../format";
import { t } from "../language";
import { Axis, Curves } from "./Curves";
import classes from "./kinds.module.css";
import { type Asked, headline, leading, type View } from "./words";

type Props = {
  asked: Asked;
  view: View;
  /** Once it is known. The true option is always among those shown. */
  outcome?: string | number | null;
  /** How many options to show. */
  most?: number;
};

/** Any market's prices or forecast in a small space: yes, the leading options, or a median with its range. */
export function Standing({ asked, view, outcome, most = 3 }: Props) {
  const { options = null, range } = asked;
  if (range && typeof view !== "number") {
    const { figure, caption } = headline(asked, view);
    return (
      <div className={classes.standing}>
        <div className={classes.median}>
          <b>{figure}</b> {caption}
        </div>
        <Curves
          range={range}
          market={view}
          outcome={typeof outcome === "number" ? outcome : undefined}
          height={36}
        />
        <Axis range={range} />
      </div>
    );
  }
  const chances = typeof view === "number" ? [view] : view;
  const shown = leading(chances).filter((place, rank) => rank < most || options?.[place] === outcome);
  return (
    <div className={classes.standing}>
      {shown.map((place) => (
        <div key={place} className={classes.option}>
          <i style={{ scale: `${chances[place]} 1` }} />
          <span>
            {options?.[place] ?? t("Yes")}
            {options?.[place] === outcome && outcome && <small> ✓ {t("the answer")}</small>}
          </span>{" "}
          <b>{percent(chances[place])}</b>
        </div>
      ))}
      {shown.length < chances.length && (
        <small>{t("and {count} more", { count: chances.length - shown.length })}</small>
      )}
    </div>
  );
}
