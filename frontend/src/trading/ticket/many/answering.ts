import { t } from "../../../shared/language";
import type { Answering } from "../answering";
import { spentIn } from "../deal";
import { limited } from "../orders";

/** What options and numbers share. The trade is always Kelly's, so a typed amount can only make it smaller. */
export const MANY: Omit<Answering<number[]>, "Input" | "prompt"> = {
  ownAmount: () => t("Spend at most"),
  last: ({ holding }) => holding.probabilities ?? null,
  amountTerms: (max_cost_micros) => ({ max_cost_micros }),
  order: (quote, rules) => ({ ...limited(quote, rules), max_cost_micros: spentIn(quote.legs) }),
};
