import type { ComponentType } from "react";
import type { Allowed, Holding, MarketView } from "../../api/schema";
import type { View } from "../../shared/kinds/words";
import type { Quote, Request } from "../socket/frames";
import type { QuoteTerms } from "./useQuote";

export type InputProps<Answer> = {
  market: MarketView;
  /** Null until the person has touched it, so that a default is never taken for an opinion. */
  value: Answer | null;
  onChange(value: Answer | null): void;
};

/** How one kind of question is answered. */
export type Answering<Answer extends View> = {
  Input: ComponentType<InputProps<Answer>>;
  /** What to do first, such as "Move the slider to begin". */
  prompt(first: boolean): string;
  /** The name of an amount that the person typed. */
  ownAmount(): string;
  last(market: MarketView): Answer | null;
  /** How a quote takes that amount, or without one suggests its own. */
  amountTerms(amountMicros: number | undefined, holding: Holding): QuoteTerms;
  order(quote: Quote, rules: Allowed, answer: Answer, ownAmount: boolean): Request<"order">;
};

export function stated(answer: View) {
  return typeof answer === "number" ? { probability: answer } : { probabilities: answer };
}
