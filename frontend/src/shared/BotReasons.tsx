import { Alert, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { Camp, Explanation, SimilarCase } from "../api/schema";
import classes from "./BotReasons.module.css";
import { columnInWords } from "./columnNames";
import { cell, percent, score } from "./format";
import { Features } from "./Item";
import { sideInWords } from "./kinds/words";
import { plural, rich, t } from "./language";
import { MarkedText } from "./MarkedText";
import { quantity } from "./quantities";

/** Why the bots think what they do: the facts and words that moved them, who holds which side, and similar cases. */
export function BotReasons({ explanation }: { explanation: Explanation }) {
  const { unusual, reasons, camps, similar, option, estimate, words = [], texts = {} } = explanation;
  const [up, down] = estimate
    ? [t("Higher"), t("Lower")]
    : option
      ? [t("For {option}", { option }), t("Against {option}", { option })]
      : [t("To YES"), t("To NO")];
  return (
    <Stack gap="sm">
      <Text size="sm">
        <Verdict {...explanation} />
      </Text>
      {unusual && (
        <Alert role="note" color="yellow" p="sm" icon={<IconAlertTriangle aria-hidden />}>
          {t("This is unlike anything the bots were trained on, so trust them less.")}
        </Alert>
      )}
      {Object.entries(texts).map(([name, text]) => (
        <MarkedText
          key={name}
          {...{ name, text, up, down }}
          words={words.filter(({ feature }) => feature === name)}
        />
      ))}
      {reasons.length > 0 && <Reasons {...explanation} />}
      {camps.length > 0 && <Camps {...explanation} />}
      {similar.length > 0 && <Cases {...explanation} />}
    </Stack>
  );
}

function Verdict({ probability, option, estimate }: Explanation) {
  if (estimate) {
    return rich(
      "On their own, the bots would say <b>{median}</b>, and nine times in ten from {low} to {high}.",
      {
        median: quantity(estimate.median),
        low: quantity(estimate.low),
        high: quantity(estimate.high),
      },
    );
  }
  if (probability === null) return t("No bot knows enough about this one to trade on it.");
  const chance = percent(probability);
  const view = option ? t("{option}, at {chance}", { option, chance }) : chance;
  return rich("On their own, the bots would say <b>{view}</b>.", { view });
}

function Reasons({ reasons, texts = {}, option, estimate }: Explanation) {
  const largest = Math.max(...reasons.map(({ effect }) => Math.abs(effect)));
  function moved(effect: number): string {
    const size = estimate ? quantity(Math.abs(effect)) : score(Math.abs(effect), 1);
    if (estimate) return effect > 0 ? t("{size} higher", { size }) : t("{size} lower", { size });
    if (option) return effect > 0 ? t("{size} for", { size }) : t("{size} against", { size });
    return effect > 0 ? t("{size} to YES", { size }) : t("{size} to NO", { size });
  }
  return (
    <table className={classes.table}>
      <caption>
        {estimate
          ? t("What moved their best guess")
          : option
            ? t("What moved them on {option}, in percentage points", { option })
            : t("What moved them, in percentage points")}
      </caption>
      <tbody>
        {reasons.map(({ feature, value, effect }) => (
          <tr key={feature} data-side={effect > 0 ? "yes" : "no"}>
            <th scope="row">
              {columnInWords(feature)}
              {value !== null && !(feature in texts) && (
                <span className={classes.aside}> {t("is {value}", { value: cell(value) })}</span>
              )}
            </th>
            <td className={classes.bar} aria-hidden>
              <span style={{ width: `${(100 * Math.abs(effect)) / largest}%` }} />
            </td>
            <td className={classes.side}>{moved(effect)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function speciesInWords(name: string): string {
  const names: Record<string, string> = {
    regression: t("regression"),
    "extra trees": t("extra trees"),
    "boosted trees": t("boosted trees"),
    "Gaussian process": t("Gaussian process"),
    "neural network": t("neural network"),
    ellipsoids: t("ellipsoids"),
  };
  const spaced = name.replaceAll("_", " ");
  const [, reads, column] = /^(words|sentences) of (.*)/s.exec(spaced) ?? [];
  if (!column) return names[name] ?? spaced;
  return reads === "words" ? t("words of {column}", { column }) : t("sentences of {column}", { column });
}

function Camps({ camps, option, estimate }: Explanation) {
  function view({ side, belief, shares }: Camp): string {
    if (belief === null)
      return plural(shares, "{count} {name} share", "{count} {name} shares", { name: sideInWords(side) });
    if (estimate) return quantity(belief);
    const chance = percent(belief);
    return option
      ? t("{option}, at {chance}", { option: side, chance })
      : t("{chance}, so {side}", { chance, side: sideInWords(side) });
  }
  const agrees = ({ side }: Camp) => side === (estimate ? "higher" : (option ?? "yes"));
  return (
    <table className={classes.table}>
      <caption>{t("Who is on which side")}</caption>
      <tbody>
        {camps.map((camp) => (
          <tr key={camp.name + camp.side} data-side={agrees(camp) ? "yes" : "no"}>
            <th scope="row">
              {speciesInWords(camp.name)}{" "}
              <span className={classes.aside}>
                {plural(
                  camp.bots,
                  "({count} bot, {share} of their money)",
                  "({count} bots, {share} of their money)",
                  { share: percent(camp.money_share) },
                )}
              </span>
            </th>
            <td className={classes.side}>{view(camp)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Cases({ similar, estimate }: Explanation) {
  function inWords({ row, label, option }: SimilarCase): string {
    const known = estimate ? quantity(label) : (option ?? (label === 1 ? t("YES") : label === 0 && t("NO")));
    return known
      ? t("Case {row}, which was {outcome}", { row: String(row), outcome: known })
      : t("Case {row}, which was forecast at {chance}", { row: String(row), chance: percent(label) });
  }
  return (
    <div>
      <Text size="xs" c="dimmed">
        {t("The most similar cases that they learned from")}
      </Text>
      {similar.map((each) => (
        <details key={each.row} className={classes.case}>
          <summary>{inWords(each)}</summary>
          <Features features={Object.entries(each.features).map(([label, value]) => ({ label, value }))} />
        </details>
      ))}
    </div>
  );
}
