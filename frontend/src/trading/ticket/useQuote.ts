import { useThrottledValue } from "@mantine/hooks";
import { useEffect, useRef, useState } from "react";
import { t } from "../../shared/language";
import { type Quote, Refusal, type Request, UNREAD } from "../socket/frames";
import type { TicketState } from "./useTicket";

export type QuoteTerms = Omit<Request<"quote">, "type" | "market_id">;
type Reply = { terms: string; orders: number; quote?: Quote; refusal?: Refusal };

/**
 * The server's quote for these terms, kept up with the market. While a new one is `loading`, after a change
 * of terms or an order, the old reply stays on show and must not be traded on.
 */
export function useQuote({ channel, market, ready }: TicketState, wanted: QuoteTerms | null) {
  const terms = JSON.stringify(wanted);
  const askedTerms = useThrottledValue(terms, 150);
  const seq = useThrottledValue(market.seq, 600);
  const [latest, setLatest] = useState<Reply>();
  const [retries, setRetries] = useState(0);
  const counts = useRef({ asked: 0, replied: 0 });
  const { market_id, holding } = market;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new price or holding needs a new quote
  useEffect(() => {
    const request: QuoteTerms | null = JSON.parse(askedTerms);
    if (!request) return setLatest(undefined);
    if (!ready) return;
    const number = ++counts.current.asked;
    const accept = (reply: Pick<Reply, "quote" | "refusal">) => {
      if (number < counts.current.replied) return;
      counts.current.replied = number;
      setLatest({ terms: askedTerms, orders: holding.orders, ...reply });
    };
    channel.quote({ type: "quote", market_id, ...request }).then(
      (quote) => accept({ quote }),
      (error) => {
        if (error instanceof Refusal && !UNREAD.includes(error.code)) accept({ refusal: error });
        else setTimeout(setRetries, 1000, number);
      },
    );
  }, [channel, market_id, askedTerms, ready, seq, holding, retries]);

  const shown = wanted ? latest : undefined;
  const current = shown?.terms === terms && shown.orders === holding.orders;
  return { quote: shown?.quote, refusal: shown?.refusal, terms, loading: !!wanted && !current };
}

/** The button's label until its first quote has come. */
export function awaitedInWords({ ready, online }: TicketState): string {
  if (ready) return t("Working out the deal…");
  return online ? t("Waiting for trading to resume") : t("Waiting for the connection");
}
