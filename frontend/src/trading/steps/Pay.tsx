import { Alert, Anchor, List, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { Link } from "react-router";
import type { PayTerms, Profile } from "../../api/schema";
import { percent } from "../../shared/format";
import { plural, sentences, t } from "../../shared/language";
import { money } from "../../shared/money";
import { pageOf, useProfile } from "../session";
import { Section } from "../shell/Page";

function feeSentence({ fee_cents, currency, needs_answer }: PayTerms): string {
  if (!fee_cents) return "";
  const fee = money(fee_cents, currency);
  return needs_answer
    ? t("You get {fee} for taking part, if you answer at least one question.", { fee })
    : t("You get {fee} for taking part.", { fee });
}

function bonusSentence({ bonus_cents, currency, example }: PayTerms, kinds: Profile["kinds"]): string {
  const amount = (cents: number) => money(cents, currency);
  if (!bonus_cents) return "";
  if (!example)
    return t(
      "Your bonus follows your credits: it is {amount} if you break even, and a tenth more if you end with a tenth more.",
      { amount: amount(bonus_cents) },
    );
  const [chance, right, wrong] = [
    percent(example.probability),
    amount(example.if_yes_cents),
    amount(example.if_no_cents),
  ];
  let truth = t("Saying what you really believe earns the best bonus on average.");
  if (kinds.includes("yes_no"))
    truth = t(
      "Saying what you really believe earns the best bonus on average: if a question starts at 50% and you say {chance}, it is worth {right} if the answer is yes and {wrong} if it is no.",
      { chance, right, wrong },
    );
  else if (kinds.includes("options"))
    truth = t(
      "Saying what you really believe earns the best bonus on average: if two options start at 50% and you give one {chance}, it is worth {right} if that one is the answer and {wrong} if not.",
      { chance, right, wrong },
    );
  return sentences(
    truth,
    kinds.includes("number") && t("On a number, a near miss earns more than a far one."),
  );
}

function tradeSentence({ example, price_view }: PayTerms): string {
  return example && price_view === "shown"
    ? t(
        "If you only trade on a question, your bet counts as the probability it implies: the more of your stake you bet, the surer you are taken to be.",
      )
    : "";
}

function details(pay: PayTerms, kinds: Profile["kinds"]): (string | false)[] {
  const amount = (cents: number) => money(cents, pay.currency);
  const bonus = pay.bonus_cents > 0;
  const accuracy = bonus && pay.bonus_for === "accuracy";
  const afterForecast = pay.price_view === "after_forecast";
  return [
    bonus && pay.own_share && t("Only the questions that you are asked count."),
    bonus &&
      pay.own_share &&
      !accuracy &&
      t("If others are asked more questions than you, you count as breaking even on the difference."),
    bonus &&
      (pay.bonus_from === "one"
        ? t("Your bonus is what one question is worth, drawn at random.")
        : t("Your bonus is the average of what all the questions are worth.")),
    accuracy &&
      (afterForecast
        ? t(
            "Your private forecast and the last probability that you state count for half each. Trades and credits do not count.",
          )
        : t("The last probability that you state on a question is the one that counts. Credits do not.")),
    bonus &&
      (accuracy && afterForecast
        ? kinds.join() === "yes_no"
          ? t("A question that you skip counts as if you had said 50%.")
          : t("A question that you skip counts as if you had called every answer equally likely.")
        : t("A question that you skip is worth {amount}.", { amount: amount(pay.bonus_cents) })),
    bonus &&
      pay.most_bonus_cents !== null &&
      t("The bonus is at most {amount}.", { amount: amount(pay.most_bonus_cents) }),
    pay.minimum_trades > 0 &&
      (pay.minimum_for === "bonus"
        ? plural(pay.minimum_trades, "The bonus needs {count} trade.", "The bonus needs {count} trades.")
        : plural(
            pay.minimum_trades,
            "The fee and the bonus need {count} trade.",
            "The fee and the bonus need {count} trades.",
          )),
  ];
}

/** The deal in short, above every page until it is dismissed. It comes back if the deal changes. */
export function PayNotice() {
  const { id, pay, step, kinds } = useProfile();
  const [read, setRead] = useLocalStorage({ key: `pay:${id}`, getInitialValueInEffect: false });
  const deal = JSON.stringify(pay);
  if (!pay || step !== "trading" || read === deal) return null;
  return (
    <Alert
      role="note"
      withCloseButton
      closeButtonLabel={t("Dismiss how you are paid")}
      onClose={() => setRead(deal)}
    >
      <Text size="sm">
        {sentences(bonusSentence(pay, kinds) || feeSentence(pay), tradeSentence(pay))}{" "}
        <Anchor component={Link} to={pageOf(id, "about")} inherit underline="always">
          {t("How you are paid")}
        </Anchor>
      </Text>
    </Alert>
  );
}

export function PaySection() {
  const { pay, kinds } = useProfile();
  if (!pay) return null;
  const terms = [feeSentence(pay), bonusSentence(pay, kinds), tradeSentence(pay), ...details(pay, kinds)];
  return (
    <Section title={t("How you are paid")}>
      <List spacing={6} pr="md">
        {terms.map((sentence) => sentence && <List.Item key={sentence}>{sentence}</List.Item>)}
      </List>
    </Section>
  );
}
