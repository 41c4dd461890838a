import { useThrottledValue } from "@mantine/hooks";
import { useEffect, useRef, useState } from "react";
import { type Quote, Refusal, type Request, UNREAD } from "../socket/frames";
import type { Counter } from "./counter";

type Terms = Omit<Request<"quote">, "type" | "market_id">;
type Answer = { terms: string; quote?: Quote; refusal?: Refusal };

/**
 * The server's quote for these terms, kept up with the market. While new terms are being priced the old
 * answer stays on show, but is not `current` and must not be traded on.
 */
export function useQuote({ desk, market, ready }: Counter, wanted: Terms | null) {
  const terms = JSON.stringify(wanted);
  const askedTerms = useThrottledValue(terms, 150);
  const seq = useThrottledValue(market.seq, 600);
  const [answer, setAnswer] = useState<Answer>();
  const [retries, setRetries] = useState(0);
  const turns = useRef({ asked: 0, answered: 0 });
  const { market_id, holding } = market;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new price or holding needs a new quote
  useEffect(() => {
    const request: Terms | null = JSON.parse(askedTerms);
    if (!request) return setAnswer(undefined);
    if (!ready) return;
    const turn = ++turns.current.asked;
    const accept = (reply: Omit<Answer, "terms">) => {
      if (turn < turns.current.answered) return;
      turns.current.answered = turn;
      setAnswer({ terms: askedTerms, ...reply });
    };
    desk.quote({ type: "quote", market_id, ...request }).then(
      (quote) => accept({ quote }),
      (error) => {
        if (error instanceof Refusal && !UNREAD.includes(error.code)) accept({ refusal: error });
        else setTimeout(setRetries, 1000, turn);
      },
    );
  }, [desk, market_id, askedTerms, ready, seq, holding, retries]);

  const shown = wanted ? answer : undefined;
  return { quote: shown?.quote, refusal: shown?.refusal, current: shown?.terms === terms };
}
