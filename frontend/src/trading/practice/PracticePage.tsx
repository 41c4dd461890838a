import { Alert, Button, Group, Text } from "@mantine/core";
import { IconBulb } from "@tabler/icons-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import type { MarketView, PracticeState } from "../../api/schema";
import { credits } from "../../shared/format";
import { priceOf, viewInWords } from "../../shared/kinds/words";
import { sentences, t } from "../../shared/language";
import { Loaded } from "../../shared/states";
import { Heading } from "../market/Heading";
import { MarketLayout } from "../market/MarketLayout";
import { winnings } from "../market/MarketOutcome";
import { MoveList } from "../market/MoveList";
import { movesOf } from "../market/moves";
import { Position } from "../market/Position";
import { hasAnswered, hasTraded } from "../markets/status";
import { pageOf, useProfile } from "../session";
import { Section } from "../shell/Page";
import type { OrderChannel } from "../socket/frames";
import { gainsOf } from "../ticket/orders";
import { Ticket } from "../ticket/Ticket";
import { DRAWS, type Kind, type Lesson, lessons } from "./lessons";
import { usePracticeMarket } from "./usePracticeMarket";
import { usePractised } from "./usePractised";

/** A market that counts for nothing, in which the participant plainly knows better than the price. */
export default function PracticePage() {
  const { kinds } = useProfile();
  const [kind, setKind] = useState(kinds[0] ?? "yes_no");
  const [, setPractised] = usePractised();
  useEffect(() => setPractised(true), [setPractised]);
  return <OneKind key={kind} kind={kind} next={kinds[kinds.indexOf(kind) + 1]} onNext={setKind} />;
}

type Step = { kind: Kind; next: Kind | undefined; onNext(kind: Kind): void };

function OneKind(step: Step) {
  const { channel, query } = usePracticeMarket(step.kind);
  return <Loaded query={query}>{(state) => <Practice channel={channel} state={state} {...step} />}</Loaded>;
}

/** React leaves `autoFocus` on a link to the browser, which honours it only as a page loads. */
const takeFocus = (link: HTMLElement | null) => link?.focus();

function Practice({
  channel,
  state,
  kind,
  next,
  onNext,
}: Step & { channel: OrderChannel; state: PracticeState }) {
  const { id, allowed, shows } = useProfile();
  const [drawn, setDrawn] = useState<number>();
  const market = shows.price ? state.market : { ...state.market, price: null, prices: null };
  const { holding } = market;
  const traded = hasTraded(holding);
  const leave = { component: Link, to: pageOf(id), state: "arrived" } as const;
  const lesson = lessons()[kind];
  const result = drawn !== undefined && lesson.result(drawn, market);

  return (
    <MarketLayout
      heading={
        <Heading question={lesson.question} market={market}>
          <Group gap="xs">
            {t("Practice, with {amount} credits that count for nothing.", {
              amount: credits(holding.stake_micros),
            })}
            <Button {...leave} variant="default" size="compact-sm">
              {t("Skip practice")}
            </Button>
          </Group>
        </Heading>
      }
      item={
        <>
          <lesson.Evidence drawn={drawn} />
          {!result && (
            <Coach
              lesson={lesson}
              market={market}
              onDraw={() => setDrawn(Math.floor(Math.random() * DRAWS))}
            />
          )}
        </>
      }
      action={
        result ? (
          <Section title={result.title}>
            <Text>{winnings(gainsOf(holding)[result.place] ?? 0)}</Text>
            <Text size="sm" c="dimmed">
              {sentences(
                lesson.truth,
                t("One question is luck; over many, saying what you really believe does best."),
              )}
            </Text>
            {next ? (
              <Button size="md" ref={takeFocus} onClick={() => onNext(next)}>
                {lessons()[next].invitation}
              </Button>
            ) : (
              <Button {...leave} size="md" ref={takeFocus}>
                {t("Go to the real markets")}
              </Button>
            )}
          </Section>
        ) : (
          <>
            <Ticket channel={channel} market={market} allowed={allowed} online mayTrade />
            {traded && <Position market={market} />}
          </>
        )
      }
      detail={
        traded &&
        shows.price && (
          <Section title={t("What happened")}>
            <MoveList
              asked={market}
              label={t("Trades")}
              moves={movesOf(state.trades, holding.trader).slice(0, 8)}
              me={holding.trader}
            />
          </Section>
        )
      }
    />
  );
}

type CoachProps = { lesson: Lesson; market: MarketView; onDraw(): void };

function Coach({ lesson, market, onDraw }: CoachProps) {
  const price = priceOf(market);
  const { has_bots, allowed } = useProfile();
  const look = { role: "status", icon: <IconBulb aria-hidden /> };
  if (!hasAnswered(market)) {
    const view = viewInWords(market, price);
    const alone = market.prices
      ? t("The market says {view}.", { view })
      : t("The market says only {view}.", { view });
    return (
      <Alert {...look} title={t("Step 1 of 2: say what you think")}>
        {sentences(
          price !== null && (has_bots ? lesson.blind(view) : alone),
          allowed.one_share ? t("You can count. Buy a share of the likelier side.") : lesson.task,
          price !== null &&
            !allowed.one_share &&
            t("The large figure above it is the most that you can lose."),
        )}
      </Alert>
    );
  }
  return (
    <Alert {...look} title={t("Step 2 of 2: see how you did")}>
      {sentences(
        price === null
          ? t("Your answer is in.")
          : has_bots
            ? t("Your trade moved the price, and bots that disagree pushed part of the way back.")
            : t("Your trade moved the price."),
        allowed.one_share ? t("Trade again if you like. Then draw.") : lesson.again,
      )}
      <Button display="block" mt="xs" onClick={onDraw}>
        {lesson.draw}
      </Button>
    </Alert>
  );
}
