import { credits, signedCredits } from "../../shared/format";
import { rounded, spreadOf, valueAt } from "../../shared/kinds/scale";
import { type Asked, figure, leading, optionInWords, quantity, type View } from "../../shared/kinds/words";
import { t } from "../../shared/language";
import { listFormat } from "../../shared/language/formats";
import classes from "./Ticket.module.css";

const SIDE_BY_SIDE = 3;

type Props = { asked: Asked; gains: number[]; inAll?: boolean; answer?: View | null };

/** The gain or loss on the whole stake under each outcome, or of many, under the best and the worst. */
export function Outcomes({ asked, gains, inAll, answer }: Props) {
  const { options, range } = asked;
  const [top = 0, worst = 0] = [leading(gains)[0], leading(gains).at(-1)];
  // The number that pays most is often a long shot, so one's own best guess says more.
  const best = range && Array.isArray(answer) ? Math.floor(spreadOf(answer).middle * gains.length) : top;
  const few = !range && gains.length <= SIDE_BY_SIDE;
  const level = gains[top] === gains[worst];
  const when = (name: string, place: number) => ({
    place,
    words: caseInWords(name, gains[place] ?? 0, inAll),
  });
  const given = (outcome: string) => t("If {outcome}", { outcome });
  let cases = [when(given(t("YES")), 1), when(given(t("NO")), 0)];
  if (options && few) cases = options.map((name, place) => when(given(name), place));
  else if (options || range) {
    const name = optionInWords(asked, options?.[best] ?? best);
    cases = level
      ? [when(t("Whatever happens"), best)]
      : [when(given(name), best), when(t("At worst"), worst)];
  }
  return (
    <div>
      <dl className={classes.outcomes}>
        {cases.map(({ words, place }) => (
          <div key={words}>
            <dt>{words}</dt>
            <dd>{credits(Math.abs(gains[place] ?? 0))}</dd>
          </div>
        ))}
      </dl>
      {range && !level && <p className={classes.aside}>{aheadInWords(range, gains)}</p>}
      {options && !few && !level && (
        <details className={classes.aside}>
          <summary>{t("Under every option")}</summary>
          {leading(gains).map((place) => (
            <p key={place}>
              {options[place]} <b>{signedCredits(gains[place])}</b>
            </p>
          ))}
        </details>
      )}
    </div>
  );
}

/** The stretches of a scale in which one gains. */
function aheadInWords(range: NonNullable<Asked["range"]>, gains: number[]): string {
  const ahead = gains.map((gain) => gain > 0);
  const edge = (bin: number) => quantity(range, valueAt(range, bin / gains.length));
  const stretches = ahead.flatMap((is, first) => {
    if (!is || ahead[first - 1]) return [];
    const end = ahead.indexOf(false, first);
    if (end < 0) return first ? t("from {number} up", { number: edge(first) }) : t("whatever happens");
    if (!first) return t("under {number}", { number: edge(end) });
    const low = figure(rounded(range, valueAt(range, first / gains.length)));
    return t("between {low} and {high}", { low, high: edge(end) });
  });
  if (!stretches.length) return "";
  return t("You come out ahead {where}.", { where: listFormat({ type: "disjunction" }).format(stretches) });
}

function caseInWords(condition: string, gain: number, inAll = false): string {
  if (gain < 0)
    return inAll
      ? t("{condition}, you lose in all", { condition })
      : t("{condition}, you lose", { condition });
  return inAll ? t("{condition}, you win in all", { condition }) : t("{condition}, you win", { condition });
}
