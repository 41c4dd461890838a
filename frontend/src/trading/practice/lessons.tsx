import type { ReactNode } from "react";
import type { MarketView, Profile } from "../../api/schema";
import { percent } from "../../shared/format";
import { binOf } from "../../shared/kinds/scale";
import { t } from "../../shared/language";
import { Bag, MARBLES, SOLID } from "./Bag";
import { Days } from "./Days";

export type Kind = Profile["kinds"][number];

/** A question about one of twenty things in plain sight, which is then drawn at random. */
export type Lesson = {
  question: string;
  /** The button that draws it. */
  draw: string;
  /** Why the bots' price is wrong. */
  blind(view: string): string;
  Evidence(props: { drawn: number | undefined }): ReactNode;
  task: string;
  again: string;
  /** The place of the outcome among the market's, and the same in words. */
  result(drawn: number, market: MarketView): { place: number; title: string };
  truth: string;
  /** The button that leads to it from the lesson before. */
  invitation: string;
};

export const DRAWS = MARBLES.length;

/** By their places among the market's options. */
const WEATHER = [..."RRSRCRRRRSRRCRRRSRCR"].map((day) => "SCR".indexOf(day));
const RAIN = 2;
const weather = () => WEATHER.map((place) => [t("Sun"), t("Cloud"), t("Rain")][place] ?? "");
const blindToDays = (view: string) => t("The bots cannot see the days, so the market says {view}.", { view });
const DEGREES = [22, 20, 23, 21, 24, 22, 19, 23, 21, 22, 25, 20, 22, 24, 21, 23, 17, 22, 27, 22];

const Weather: Lesson["Evidence"] = ({ drawn }) => <Days days={weather()} drawn={drawn} />;
const Degrees: Lesson["Evidence"] = ({ drawn }) => (
  <Days days={DEGREES.map((degrees) => `${degrees}°`)} drawn={drawn} />
);

export const lessons = (): Record<Kind, Lesson> => ({
  yes_no: {
    question: t("One marble is drawn at random. Will it be solid?"),
    draw: t("Draw the marble"),
    blind: (view) => t("The bots cannot see the bag, so the market says only {view}.", { view }),
    Evidence: Bag,
    task: t("You can count. Move the slider to your own chance, then press the button."),
    again: t("To change your mind, just move the slider again. Then draw."),
    result: (drawn) =>
      MARBLES[drawn]
        ? { place: 1, title: t("It is solid, so the answer is YES") }
        : { place: 0, title: t("It is hollow, so the answer is NO") },
    truth: t("The true chance was {chance}.", { chance: percent(SOLID / DRAWS) }),
    invitation: t("Next: yes or no"),
  },
  options: {
    question: t("One of these days is drawn at random. What was its weather?"),
    draw: t("Draw the day"),
    blind: blindToDays,
    Evidence: Weather,
    task: t("You can count. Move a bar to your own chance, and the others make room. Then press the button."),
    again: t("To change your mind, just move a bar again. Then draw."),
    result: (drawn) => ({
      place: WEATHER[drawn] ?? 0,
      title: t("The answer is {answer}", { answer: weather()[drawn] ?? "" }),
    }),
    truth: t("The true chance of rain was {chance}.", {
      chance: percent(WEATHER.filter((day) => day === RAIN).length / DRAWS),
    }),
    invitation: t("Next: several options"),
  },
  number: {
    question: t("One of these days is drawn at random. How warm was it?"),
    draw: t("Draw the day"),
    blind: blindToDays,
    Evidence: Degrees,
    task: t(
      "Move the round handle to your best guess, and the two ends around nearly all the days. Then press the button.",
    ),
    again: t("To change your mind, just move a handle again. Then draw."),
    result: (drawn, { edges }) => ({
      place: binOf(edges ?? [], DEGREES[drawn] ?? 0),
      title: t("The answer is {answer}", { answer: `${DEGREES[drawn]} °C` }),
    }),
    truth: t("Nine days in ten were from 19 to 25 °C."),
    invitation: t("Next: a number"),
  },
});
