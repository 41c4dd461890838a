import type { Allowed, Holding } from "../../api/schema";
import { MICROS } from "../../shared/format";
import type { Quote, Request } from "../socket/frames";
import { purchaseIn } from "./deal";

/** How far a share's price may worsen between quote and fill, for an order with no probability to bound it. */
export const LEEWAY_MICROS = MICROS / 10;

type Rules = Pick<Allowed, "one_share">;

/** The figure beside the button, which is also the order's limit. A single share cannot shrink, so it needs leeway. */
export function mostLoss(quote: Quote, { one_share }: Rules): number {
  return quote.worst_loss_micros + (one_share ? LEEWAY_MICROS : 0);
}

/**
 * The order for a quote's shares. If the price moves first, a purchase gets fewer of them, down to the point
 * where each would cost more than the buyer thinks it is worth.
 */
export function orderFor(quote: Quote, rules: Rules, probability?: number): Request<"order"> {
  const purchase = purchaseIn(quote.legs);
  const { side, option, shares, cost_micros } = purchase ?? quote;
  const order = { ...limited(quote, rules), side, ...(option != null && { option }), shares };
  const each = cost_micros / shares;
  if (!purchase) {
    const least = Math.max(each - LEEWAY_MICROS, each / 2);
    return { ...order, action: "sell", min_proceeds_micros: Math.floor(least * shares) };
  }
  if (rules.one_share) return { ...order, max_cost_micros: cost_micros + LEEWAY_MICROS };
  const worth = probability === undefined ? 0 : MICROS * (side === "yes" ? probability : 1 - probability);
  const min_shares = Math.min(shares, Math.ceil(cost_micros / (worth > each ? worth : each + LEEWAY_MICROS)));
  return { ...order, switch: quote.legs.length > 1, max_cost_micros: cost_micros, min_shares };
}

/** The order for a Kelly quote. The server sizes a purchase afresh, for no more and on no other side than quoted. */
export function kellyOrder(quote: Quote, rules: Rules, probability: number): Request<"order"> {
  const purchase = purchaseIn(quote.legs);
  if (!purchase || rules.one_share) return orderFor(quote, rules, probability);
  return {
    ...limited(quote, rules),
    probability,
    must_buy: purchase.side,
    max_cost_micros: purchase.cost_micros,
  };
}

/** The order for a quote to sell everything. It brings at most a tenth less than quoted. */
export function sellAllOrder(quote: Quote, rules: Rules): Request<"order"> {
  return {
    ...limited(quote, rules),
    action: "sell_all",
    min_proceeds_micros: Math.floor(0.9 * quote.cost_micros),
  };
}

export function limited(quote: Quote, rules: Rules) {
  return { type: "order", market_id: quote.market_id, max_loss_micros: mostLoss(quote, rules) } as const;
}

/** The gain or loss on the stake under each outcome: no and then yes, or each option or bin. */
export function gainsOf({ cash_micros, stake_micros, shares, yes, no }: Holding): number[] {
  return (shares ?? [no, yes]).map(
    (held) => (cash_micros ?? stake_micros) + (held ?? 0) * MICROS - stake_micros,
  );
}

/** What is lost if the worst outcome comes and nothing more is traded. */
export function atRisk(holding: Holding): number {
  return Math.max(0, -Math.min(...gainsOf(holding)));
}

/** What is put on a side or an option, until the person types their own amount. */
export const usualAmount = ({ stake_micros }: Holding) => Math.round(stake_micros / 10);

/** The loss at which autopilot and some suggestions stop, until the person types a limit: half, or what is at risk already. */
export function usualLoss({ stake_micros, worst_loss_micros }: Holding): number {
  return Math.max(Math.floor(stake_micros / 2), worst_loss_micros ?? stake_micros);
}
