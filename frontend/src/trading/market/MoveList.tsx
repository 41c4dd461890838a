import type { TradeMark } from "../../api/schema";
import { MarkIcon } from "../../shared/chart/Legend";
import { credits, percent } from "../../shared/format";
import { type Asked, optionInWords, sideInWords } from "../../shared/kinds/words";
import { phrases, rich, t } from "../../shared/language";
import classes from "./market.module.css";
import { isResponse, type Move, markKind } from "./moves";

type Props = { asked: Asked; label: string; moves: Move[]; me: number | null };

export function MoveList({ asked, label, moves, me }: Props) {
  if (!moves.length) return null;
  return (
    <ol className={classes.trades} aria-label={label}>
      {moves.map(({ first, responses, price }) => {
        const name =
          first.trader === me
            ? t("You")
            : first.trader_kind === "person"
              ? t("Someone")
              : t("A simulated person");
        return (
          <li key={first.seq}>
            <MarkIcon kind={markKind(first, me)} />
            <div>
              {isResponse(first) ? (
                pushes(asked, responses)
              ) : (
                <>
                  {actionInWords(asked, first, name)}
                  <small>{pushes(asked, responses)}</small>
                </>
              )}
            </div>
            {first.option == null && <span>{t("to {price}", { price: percent(price) })}</span>}
          </li>
        );
      })}
    </ol>
  );
}

function actionInWords(asked: Asked, trade: TradeMark, who: string) {
  const [amount, proceeds] = [credits(Math.abs(trade.cost_micros)), credits(trade.proceeds_micros)];
  const switched = trade.proceeds_micros > 0;
  if (trade.option == null) {
    const [name, other] = [sideInWords(trade.side), sideInWords(trade.side === "yes" ? "no" : "yes")];
    if (trade.cost_micros < 0) return rich("<b>{who}</b> sold {name} for {amount}", { who, name, amount });
    return switched
      ? rich("<b>{who}</b> sold {other} for {proceeds} and put {amount} on {name}", {
          who,
          other,
          proceeds,
          amount,
          name,
        })
      : rich("<b>{who}</b> put {amount} on {name}", { who, amount, name });
  }
  // A line names only what its action traded most.
  const values = { who, amount, proceeds, name: optionInWords(asked, trade.option) };
  if (asked.range) {
    if (trade.shares < 0) return rich("<b>{who}</b> sold for {amount}", values);
    return switched
      ? rich("<b>{who}</b> sold for {proceeds} and put {amount} on a curve that pays most at {name}", values)
      : rich("<b>{who}</b> put {amount} on a curve that pays most at {name}", values);
  }
  if (trade.shares < 0) return rich("<b>{who}</b> sold for {amount}, moving away from {name}", values);
  return switched
    ? rich("<b>{who}</b> sold for {proceeds} and put {amount} toward {name}", values)
    : rich("<b>{who}</b> put {amount} toward {name}", values);
}

/** "Bots pushed toward NO, your autopilot toward YES". */
function pushes(asked: Asked, responses: Move["responses"]): string {
  const each = [...responses].map(([who, { option, shares }], later) => {
    const name = option == null ? sideInWords(shares > 0 ? "yes" : "no") : optionInWords(asked, option, true);
    if (option == null || shares > 0)
      return later ? t("{who} toward {name}", { who, name }) : t("{who} pushed toward {name}", { who, name });
    return later
      ? t("{who} away from {name}", { who, name })
      : t("{who} pushed away from {name}", { who, name });
  });
  return phrases(...each).replace(/^./, (first) => first.toUpperCase());
}
