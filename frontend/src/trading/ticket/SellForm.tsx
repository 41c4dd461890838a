import { SegmentedControl, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { count } from "../../shared/format";
import type { Side } from "../socket/frames";
import { Commit } from "./Commit";
import { type Counter, trade } from "./counter";
import { Deal } from "./Deal";
import { describe } from "./orders";
import { useQuote } from "./useQuote";

const PARTS = [
  { label: "A quarter", value: "0.25" },
  { label: "Half", value: "0.5" },
  { label: "All", value: "1" },
];

/** Sell some or all of one side's shares. */
export function SellForm({ counter, side }: { counter: Counter; side: Side }) {
  const { holding } = counter.market;
  const held = holding[side] ?? 0;
  const [part, setPart] = useState("1");
  const shares = counter.allowed.one_share ? 1 : Math.ceil(held * Number(part));
  const { quote, refusal, current } = useQuote(counter, { action: "sell", side, shares });
  const name = side.toUpperCase();

  return (
    <Stack component="form" gap="sm" aria-label={`Sell ${name}`}>
      <Text size="sm">
        Sell {count(shares)} of your {count(held, `${name} share`)}.
        {holding.autopilot && " This stops your autopilot."}
      </Text>
      {!counter.allowed.one_share && (
        <SegmentedControl aria-label="How much to sell" data={PARTS} value={part} onChange={setPart} />
      )}
      {quote && <Deal quote={quote} counter={counter} />}
      {refusal && (
        <Text size="sm" c="dimmed">
          {refusal.message}
        </Text>
      )}
      <Commit counter={counter} stale={!current} onCommit={quote && (() => trade(counter, quote))}>
        {quote ? describe(quote) : `Sell ${name}`}
      </Commit>
    </Stack>
  );
}
