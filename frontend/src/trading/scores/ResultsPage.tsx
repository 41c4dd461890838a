import { Card, SimpleGrid, Text } from "@mantine/core";
import { IconTarget } from "@tabler/icons-react";
import type { MyResults, Practice } from "../../api/schema";
import { CalibrationChart } from "../../shared/chart/CalibrationChart";
import { percent, score, signedCredits } from "../../shared/format";
import { plural, rich, sentences, t } from "../../shared/language";
import { signedPoints } from "../../shared/points";
import { Empty, Loaded } from "../../shared/states";
import { StatusLabel } from "../markets/status";
import { useProfile } from "../session";
import { Page, Section } from "../shell/Page";
import { Bars } from "./Bars";
import { KindScores } from "./KindScores";
import { MarketRows } from "./MarketRows";
import { COIN_FLIP, calibrations, scoreBars, useResults, viewsInWords } from "./results";
import classes from "./scores.module.css";

export default function ResultsPage() {
  const results = useResults();
  return (
    <Page narrow title={t("Results")}>
      <Loaded query={results}>
        {(results) => (
          <>
            {results.markets.length ? (
              <Results results={results} />
            ) : (
              <Card>
                <Empty title={t("No results yet")} icon={<IconTarget />}>
                  {t("Once a market that you took part in is resolved, your score appears here.")}
                </Empty>
              </Card>
            )}
            <PracticeResults questions={results.practice_questions} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function PracticeResults({ questions }: { questions: Practice[] }) {
  if (!questions.length) return null;
  return (
    <Section title={t("Practice questions")}>
      <ul className={classes.rows}>
        {questions.map(({ number, question, probability, answer }) => (
          <li key={number}>
            <div>
              {question}
              <div className={classes.facts}>
                <StatusLabel market={{ status: "resolved", outcome: answer ? "yes" : "no" }} />
                <span>{t("{who} {view}", { who: t("You"), view: percent(probability) })}</span>
              </div>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Results({ results }: { results: MyResults }) {
  const { reputation } = useProfile().allowed;
  const rows = results.markets.map((result) => ({
    ...result,
    stage: <StatusLabel market={{ ...result, status: result.outcome === "void" ? "void" : "resolved" }} />,
    facts: [
      ...viewsInWords(result),
      result.points !== null &&
        result.profit_micros !== 0 &&
        t("{amount} credits", { amount: signedCredits(result.profit_micros) }),
      reputation &&
        t("Reputation {before} to {after}", {
          before: score(result.reputation_before, 2),
          after: score(result.reputation_after, 2),
        }),
    ],
    figure:
      result.points === null
        ? signedCredits(result.profit_micros)
        : t("{points} points", { points: signedPoints(result.points) }),
  }));
  return (
    <>
      {results.mine ? (
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <Section title={t("Accuracy")}>
            <Bars
              label={plural(
                results.mine.markets,
                "Brier score over {count} question",
                "Brier score over {count} questions",
              )}
              {...scoreBars(results)}
            />
            <Text size="sm" c="dimmed">
              {t(
                "The mean squared error, so lower is better: 0 is perfect, and always saying 50% scores {score}.",
                { score: COIN_FLIP },
              )}
            </Text>
            {reputation && (
              <Text size="sm" mt="auto">
                {rich(
                  "Your reputation is <b>{reputation}</b>. It began at 1, and multiplies your stake in each new market.",
                  { reputation: score(results.reputation, 2) },
                )}
              </Text>
            )}
          </Section>
          <Section title={t("Calibration")}>
            <CalibrationChart
              forecasts={calibrations(results)}
              xLabel={t("Chance given")}
              yLabel={t("Came true")}
            />
            <Text size="sm" c="dimmed">
              {sentences(
                t("On the dashed line, what is given 70% comes true 70% of the time."),
                results.mine.markets < 30 && t("It takes dozens of questions to tell."),
              )}
            </Text>
          </Section>
        </SimpleGrid>
      ) : (
        !results.options &&
        !results.numbers && (
          <Text size="sm" c="dimmed">
            {t("State a probability with the slider to have your accuracy scored.")}
          </Text>
        )
      )}
      <KindScores results={results} />
      <MarketRows title={t("Resolved markets")} rows={rows} />
    </>
  );
}
