import { IconCheck, IconClock, IconLock, IconPlayerPause, IconX } from "@tabler/icons-react";
import type { Holding, MarketView } from "../../api/schema";
import { Countdown } from "../../shared/Countdown";
import { duration } from "../../shared/format";
import { type Asked, outcomeInWords } from "../../shared/kinds/words";
import { rich, t } from "../../shared/language";
import classes from "./markets.module.css";

/** Whether the participant has put anything into a market. A private forecast alone is not a trade. */
export function hasTraded({ orders, autopilot, trader }: Holding): boolean {
  return orders > 0 || autopilot !== null || trader !== null;
}

/** Whether they have done what a market asks: trade, or where its price is hidden, state a probability. */
export function hasAnswered({ price, holding }: MarketView): boolean {
  return hasTraded(holding) || (price === null && holding.probability !== null);
}

export function isOver(status: MarketView["status"]): boolean {
  return status === "closed" || status === "resolved" || status === "void";
}

type MarketStatus = Pick<MarketView, "status" | "outcome"> &
  Asked &
  Partial<Pick<MarketView, "closes_at_ms" | "remaining_ms">>;

const ICONS = { open: IconClock, paused: IconPlayerPause, closed: IconLock, yes: IconCheck, no: IconX };

/** Where a market is in its life, in words and with an icon. */
export function StatusLabel({ market }: { market: MarketStatus }) {
  const { status, outcome, closes_at_ms, remaining_ms } = market;
  const side = !market.options && (outcome === "yes" || outcome === "no") && outcome;
  const stage = (status === "resolved" && side) || status;
  const Icon = ICONS[stage as keyof typeof ICONS];
  const words = {
    pending: t("Not open yet"),
    open: closes_at_ms ? (
      <span>{rich("{time} left", { time: <Countdown until={closes_at_ms} /> })}</span>
    ) : (
      t("Open")
    ),
    paused: remaining_ms
      ? t("Paused with {time} left", { time: duration(remaining_ms / 1000) })
      : t("Paused"),
    closed: t("Closed"),
    resolved: <span>{t("Resolved: {outcome}", { outcome: outcomeInWords(market, outcome ?? "") })}</span>,
    void: t("Void"),
    yes: t("Resolved YES"),
    no: t("Resolved NO"),
  };
  return (
    <span className={classes.stage} data-stage={stage}>
      {Icon && <Icon size={15} aria-hidden />}
      {words[stage]}
    </span>
  );
}
