import type { Holding, Leg } from "../../api/schema";
import { credits } from "../../shared/format";
import { sum } from "../../shared/kinds/scale";
import { optionsInWords, sideInWords } from "../../shared/kinds/words";
import { t } from "../../shared/language";

/** A sale has a negative cost. */
type Part = Pick<Leg, "side" | "option" | "cost_micros">;

export const purchaseIn = (legs: Leg[]) => legs.find(({ shares }) => shares > 0);

const amountOf = (legs: Part[]) => Math.abs(sum(legs.map(({ cost_micros }) => cost_micros)));

/** What all its purchases cost. */
export const spentIn = (legs: Leg[]) => amountOf(legs.filter(({ shares }) => shares > 0));

/** A deal's sales and then its purchases, each as one amount under one name, however many outcomes they cover. */
function halves(legs: Part[]) {
  return [true, false].map((sale) => {
    const half = legs.filter(({ cost_micros }) => cost_micros < 0 === sale);
    const names = half.map(({ side, option }) => option ?? sideInWords(side));
    let name = optionsInWords(names.map(String));
    if (typeof names[0] === "number") name = sale ? t("shares") : t("your curve");
    return half.length ? { name, micros: amountOf(half) } : undefined;
  });
}

/** What fills a sentence about a deal. */
function termsOf(legs: Part[]) {
  const [sale, purchase] = halves(legs);
  const sold = { sold: sale?.name ?? "", proceeds: credits(sale?.micros) };
  return {
    sale,
    purchase,
    values: { ...sold, name: purchase?.name ?? "", amount: credits(purchase?.micros) },
  };
}

/** What the button says: the whole deal, with no mention of shares unless there is only one. */
export function offerInWords(legs: Leg[]): string {
  const { sale, purchase, values } = termsOf(legs);
  if (sale)
    return purchase
      ? t("Sell {sold} for {proceeds}, put {amount} on {name}", values)
      : t("Sell {sold} for {proceeds}", values);
  const single = legs.length === 1 && legs[0]?.shares === 1 && legs[0].option == null;
  return single ? t("Buy 1 {name} for {amount}", values) : t("Put {amount} on {name}", values);
}

/** The same deal, once it is done. */
export function tradeInWords(legs: Part[]): string {
  const { sale, purchase, values } = termsOf(legs);
  if (!sale) return t("You put {amount} on {name}.", values);
  return purchase
    ? t("You sold {sold} for {proceeds} and put {amount} on {name}.", values)
    : t("You sold {sold} for {proceeds}.", values);
}

/** Whether a deal trades over half the stake, or adds to a risk of over half of it. */
export function isLarge(legs: Part[], lossMicros: number, before: Holding): boolean {
  const half = before.stake_micros / 2;
  const lossBefore = before.worst_loss_micros ?? before.autopilot?.cap_micros ?? 0;
  return halves(legs).some((part) => part && part.micros > half) || lossMicros > Math.max(half, lossBefore);
}

/** A purchase of yes or no takes its side's colour. */
export function colorOf(legs: Leg[] = []) {
  const purchase = purchaseIn(legs);
  return purchase?.option == null ? purchase?.side : undefined;
}
