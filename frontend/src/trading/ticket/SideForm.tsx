import { Button, Group, Stack, Text } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { useState } from "react";
import { percent } from "../../shared/format";
import type { Side } from "../socket/frames";
import { Commit } from "./Commit";
import { CreditsInput, largeAmountQuestion, useCredits } from "./CreditsInput";
import { type Counter, trade } from "./counter";
import { Deal } from "./Deal";
import { describe } from "./orders";
import { useQuote } from "./useQuote";

const USUAL_PART_OF_STAKE = 0.1;

/** Pick a side and an amount. */
export function SideForm({ counter }: { counter: Counter }) {
  const { holding, price } = counter.market;
  const [side, setSide] = useState<Side>();
  const amount = useCredits();
  const usual = Math.min(Math.round(holding.stake_micros * USUAL_PART_OF_STAKE), holding.cash_micros ?? 0);
  const { quote, refusal, current } = useQuote(
    counter,
    side && amount.micros !== null ? { side, budget_micros: amount.micros ?? usual } : null,
  );

  return (
    <Stack component="form" gap="sm" aria-label="Trade on yes or no">
      <Group grow gap="xs">
        {(["yes", "no"] as const).map((option) => (
          <Button
            key={option}
            size="lg"
            px="xs"
            color={option}
            variant={side === option ? "filled" : "light"}
            aria-pressed={side === option}
            leftSection={side === option && <IconCheck size={18} aria-hidden />}
            onClick={() => setSide(option)}
          >
            {option.toUpperCase()} {percent(option === "yes" ? price : 1 - (price ?? 0))}
          </Button>
        ))}
      </Group>
      <CreditsInput label="Amount" amount={amount} suggested={usual} />
      {quote && <Deal quote={quote} counter={counter} />}
      {(refusal || (side && holding.autopilot)) && (
        <Text size="sm" c="dimmed">
          {refusal?.message ?? "This stops your autopilot."}
        </Text>
      )}
      <Commit
        counter={counter}
        color={side}
        stale={!current}
        confirm={largeAmountQuestion(amount.micros, holding.stake_micros)}
        onCommit={quote && (() => trade(counter, quote, () => setSide(undefined)))}
      >
        {quote ? describe(quote) : side ? "Nothing to buy" : "Choose yes or no"}
      </Commit>
    </Stack>
  );
}
