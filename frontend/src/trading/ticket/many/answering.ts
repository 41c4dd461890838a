import type { Holding } from "../../../api/schema";
import { t } from "../../../shared/language";
import type { Answering } from "../answering";
import { spentIn } from "../deal";
import { atRisk, limited, usualLoss } from "../orders";
import type { TicketState } from "../useTicket";

/** Whole shares never quite reach a limit, and the crumb that is left is not worth suggesting. */
function suggestedLoss(holding: Holding): number {
  const [risked, limit] = [atRisk(holding), usualLoss(holding)];
  return risked > 0.99 * limit ? risked : limit;
}

/**
 * What options and numbers share. The trade is Kelly's, shrunk to fit. In full it would risk nearly the whole stake
 * on an ordinary answer, since among many outcomes there is always one that the answer all but rules out.
 */
export const MANY: Omit<Answering<number[]>, "Input" | "prompt"> = {
  ownAmount: () => t("Spend at most"),
  last: ({ holding }) => holding.probabilities ?? null,
  amountTerms: (max_cost_micros, holding) =>
    max_cost_micros ? { max_cost_micros } : { max_loss_micros: suggestedLoss(holding) },
  order: (quote, rules) => ({ ...limited(quote, rules), max_cost_micros: spentIn(quote.legs) }),
};

/** Whether there is anything to sell, and the study allows it. */
export const canSell = ({ allowed, market }: TicketState) =>
  allowed.selling && !!market.holding.shares?.some(Boolean);
