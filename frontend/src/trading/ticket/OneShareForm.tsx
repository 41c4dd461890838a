import { Stack, Text } from "@mantine/core";
import type { Side } from "../socket/frames";
import { Commit } from "./Commit";
import { type Counter, trade } from "./counter";
import { describe } from "./orders";
import { useQuote } from "./useQuote";

/** The paper's way: each click buys one share. */
export function OneShareForm({ counter }: { counter: Counter }) {
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        A share pays 1 credit if its side is right, and nothing if it is wrong.
      </Text>
      <BuyOne counter={counter} side="yes" />
      <BuyOne counter={counter} side="no" />
    </Stack>
  );
}

function BuyOne({ counter, side }: { counter: Counter; side: Side }) {
  const { quote, refusal } = useQuote(counter, { side, shares: 1 });
  return (
    <>
      <Commit counter={counter} size="lg" color={side} onCommit={quote && (() => trade(counter, quote))}>
        {quote ? describe(quote) : `Buy 1 ${side.toUpperCase()}`}
      </Commit>
      {refusal && (
        <Text size="sm" c="dimmed">
          {refusal.message}
        </Text>
      )}
    </>
  );
}
