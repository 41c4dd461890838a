import { Anchor, Divider, Text } from "@mantine/core";
import { Link } from "react-router";
import type { MarketView } from "../../api/schema";
import { credits, percent, score } from "../../shared/format";
import { answerOf, outcomeInWords, viewInWords } from "../../shared/kinds/words";
import { plural, sentences, t } from "../../shared/language";
import { hasTraded } from "../markets/status";
import { Bars } from "../scores/Bars";
import { headlineOf, scoreBars, useResults, viewsInWords } from "../scores/results";
import { pageOf, useProfile } from "../session";
import { Section } from "../shell/Page";
import { autopilotReport } from "../ticket/Autopilot";

/** A market that is over: its outcome, and how the participant did beside the bots and the forecast. */
export function MarketOutcome({ market }: { market: MarketView }) {
  const { status, outcome, holding } = market;
  const said =
    holding.probability !== null &&
    t("You last said {view}.", { view: viewInWords(market, answerOf(holding)) });
  if (status === "void") {
    return (
      <Section title={t("This market is void")}>
        <Text size="sm">{sentences(t("Everyone has their stake back."), said)}</Text>
      </Section>
    );
  }
  if (status !== "resolved") {
    return (
      <Section title={t("Trading has closed")}>
        <Text size="sm">{sentences(t("The answer will appear here once it is known."), said)}</Text>
      </Section>
    );
  }
  return (
    <Section title={t("The answer is {answer}", { answer: outcomeInWords(market, outcome ?? "") })}>
      <Text>
        {hasTraded(holding)
          ? winnings((holding.payout_micros ?? 0) - holding.stake_micros)
          : holding.probability === null
            ? t("You sat this one out.")
            : t("You put no credits on it.")}{" "}
        {autopilotReport(holding)}
      </Text>
      <Comparison id={market.market_id} />
    </Section>
  );
}

export function winnings(profitMicros: number): string {
  if (!profitMicros) return t("You broke even.");
  const amount = credits(Math.abs(profitMicros));
  return profitMicros > 0
    ? t("You won {amount} credits.", { amount })
    : t("You lost {amount} credits.", { amount });
}

function Comparison({ id }: { id: string }) {
  const profile = useProfile();
  const results = useResults().data;
  const result = results?.markets.find(({ market_id }) => market_id === id);
  if (!results || !result) return null;
  const { mine, bots, reputation_before: before, reputation_after: after } = result;
  return (
    <>
      {result.range ? (
        <Text size="sm" style={{ whiteSpace: "pre-line" }}>
          {viewsInWords(result).join("\n")}
        </Text>
      ) : (
        <Bars
          label={
            result.options
              ? t("The chance of {option} that each gave", { option: result.outcome })
              : t("The chance of yes that each gave")
          }
          values={{ mine, bots, ...headlineOf(result) }}
          max={1}
          format={percent}
        />
      )}
      {results.mine && !result.views && (
        <>
          <Divider color="var(--line)" />
          <Bars
            label={plural(
              results.mine.markets,
              "Error over {count} question (lower is better)",
              "Error over {count} questions (lower is better)",
            )}
            {...scoreBars(results)}
          />
        </>
      )}
      <Text size="sm" c="dimmed">
        {before !== after &&
          t("Your reputation went from {before} to {after}.", {
            before: score(before, 2),
            after: score(after, 2),
          })}{" "}
        <Anchor component={Link} to={pageOf(profile.id, "results")} inherit display="inline-block">
          {t("All your results")}
        </Anchor>
      </Text>
    </>
  );
}
