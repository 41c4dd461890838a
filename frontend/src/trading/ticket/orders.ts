import type { Holding } from "../../api/schema";
import { credits, MICROS, parseDecimal } from "../../shared/format";
import type { Quote, Request } from "../socket/frames";

/** How far a share's price may worsen between quote and fill, for an order with no probability to bound it. */
const SLIPPAGE = 0.1;

/**
 * The order for a quote. A purchase never costs more than quoted: if the price moves first it gets fewer
 * shares, down to the point where each would cost more than the buyer thinks it is worth.
 */
export function orderFor(quote: Quote, probability?: number): Request<"order"> {
  const { market_id, side, action, shares, cost_micros } = quote;
  const order = { type: "order", market_id, side, action, shares } as const;
  const each = cost_micros / shares / MICROS;
  const belief = probability === undefined || side === "yes" ? probability : 1 - probability;
  if (action === "sell") {
    const least = belief !== undefined && belief < each ? belief : Math.max(each - SLIPPAGE, each / 2);
    return { ...order, min_proceeds_micros: Math.floor(least * shares * MICROS) };
  }
  const most = belief !== undefined && belief > each ? belief : each + SLIPPAGE;
  // A single share cannot shrink, so its cost has to give instead.
  if (shares === 1) return { ...order, max_cost_micros: Math.ceil(Math.min(most, each + SLIPPAGE) * MICROS) };
  const min_shares = Math.min(shares, Math.ceil(cost_micros / MICROS / most));
  return { ...order, max_cost_micros: cost_micros, min_shares };
}

/** What the button says: the whole deal, with no mention of shares unless there is only one. */
export function describe({ action, side, shares, cost_micros }: Quote): string {
  const [name, amount] = [side.toUpperCase(), credits(cost_micros)];
  if (action === "sell") return `Sell ${name} for ${amount}`;
  return shares === 1 ? `Buy 1 ${name} for ${amount}` : `Put ${amount} on ${name}`;
}

/** A trade in the past tense. A sale's cost is negative. */
export function deed({ side, cost_micros }: Pick<Quote, "side" | "cost_micros">): string {
  const [name, amount] = [side.toUpperCase(), credits(Math.abs(cost_micros))];
  return cost_micros < 0 ? `sold ${name} for ${amount}` : `put ${amount} on ${name}`;
}

/** The gain or loss on the stake if the outcome is this side. */
export function gainIf(holding: Holding, side: Quote["side"]): number {
  return (holding.cash_micros ?? holding.stake_micros) + (holding[side] ?? 0) * MICROS - holding.stake_micros;
}

export function atRisk(holding: Holding): number {
  return Math.max(0, -gainIf(holding, "yes"), -gainIf(holding, "no"));
}

/** Typed credits as micro-credits. "1,000" is a thousand, as the screen writes it; "0,6" is 0.6. */
export function parseCredits(text: string): number | null {
  const grouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text.trim());
  const amount = parseDecimal(grouped ? text.replaceAll(",", "") : text);
  return amount && amount < 1e9 ? Math.round(amount * MICROS) || null : null;
}

/** A typed chance. "60", "60%", "0.6" and "0,6" are all 60%; "0.6%" is what it says. */
export function parseChance(text: string): number | null {
  const number = parseDecimal(text.replace(/%\s*$/, ""));
  if (number === null || number > 100) return null;
  return number < 1 && !text.includes("%") ? number : number / 100;
}
