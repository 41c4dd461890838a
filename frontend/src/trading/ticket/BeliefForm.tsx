import { Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { percent } from "../../shared/format";
import { Refusal } from "../socket/frames";
import { AutopilotSwitch } from "./AutopilotSwitch";
import { ChanceInput } from "./ChanceInput";
import { Commit } from "./Commit";
import { CreditsInput, largeAmountQuestion, useCredits } from "./CreditsInput";
import { type Counter, confirmation } from "./counter";
import { Deal } from "./Deal";
import { atRisk, describe, orderFor } from "./orders";
import { ReasonInput } from "./ReasonInput";
import { useQuote } from "./useQuote";

/** The main way to trade: state a probability, and the server works out the order. */
export function BeliefForm({ counter }: { counter: Counter }) {
  const { market, allowed } = counter;
  const { market_id, holding } = market;
  const untraded = holding.orders === 0 && !holding.autopilot;
  // A private forecast, just given, is the natural first trade.
  const [probability, setProbability] = useState(untraded ? holding.probability : null);
  const [armed, setArmed] = useState(allowed.autopilot && (untraded || !!holding.autopilot));
  const [reason, setReason] = useState<string>();
  const [amount, cap] = [useCredits(), useCredits()];

  // Left at the whole stake, the autopilot would top a smaller chosen amount straight back up.
  const usualCap = amount.micros ? atRisk(holding) + amount.micros : holding.autopilot?.cap_micros;
  const cap_micros = Math.min(cap.micros ?? usualCap ?? Infinity, holding.stake_micros);
  const piloted = armed || !!holding.autopilot;
  const autopilot = piloted && probability !== null ? { probability, cap_micros } : undefined;
  const readable = probability !== null && amount.micros !== null && !(piloted && cap.micros === null);
  const { quote, refusal, current } = useQuote(
    counter,
    readable ? { probability, budget_micros: amount.micros, autopilot } : null,
  );

  const commit = (probability: number) =>
    counter.act(async (send) => {
      const stated = { probability, autopilot, rationale: reason?.trim() || undefined };
      const instruction = quote ? orderFor(quote, probability) : ({ type: "forecast", market_id } as const);
      const sentence = await send({ ...instruction, ...stated }).then(
        (receipt) => confirmation(receipt, quote),
        async (error) => {
          if (!(autopilot && error instanceof Refusal && error.code === "price_moved")) throw error;
          await send({ type: "autopilot", market_id, autopilot });
          return "The price moved before your order arrived, so autopilot has taken over your forecast.";
        },
      );
      setProbability(null);
      setReason(undefined);
      amount.setTyped(undefined);
      cap.setTyped(undefined);
      return sentence;
    });

  let label = `Move the slider to ${holding.probability === null ? "begin" : "update"}`;
  if (probability !== null) label = quote ? describe(quote) : `Record ${percent(probability)}`;
  return (
    <Stack component="form" gap="sm" aria-label="Trade on a probability">
      <ChanceInput
        value={probability}
        onChange={setProbability}
        price={market.price}
        previous={holding.probability}
      />
      {probability !== null && !allowed.one_share && (
        <Group grow align="flex-start" gap="xs">
          {(quote?.action !== "sell" || amount.typed !== undefined) && (
            <CreditsInput
              label={amount.typed === undefined ? "Suggested amount" : "Your amount"}
              amount={amount}
              suggested={quote?.cost_micros}
            />
          )}
          {piloted && <CreditsInput label="Autopilot’s cap" amount={cap} suggested={cap_micros} />}
        </Group>
      )}
      {quote && <Deal quote={quote} counter={counter} />}
      {refusal && (
        <Text size="sm" c="dimmed">
          {refusal.message} Your forecast still counts.
        </Text>
      )}
      <Commit
        counter={counter}
        color={quote?.action === "buy" ? quote.side : undefined}
        stale={!current}
        confirm={quote && largeAmountQuestion(amount.micros, holding.stake_micros)}
        onCommit={readable && (() => commit(probability))}
      >
        {label}
      </Commit>
      {allowed.autopilot && (
        <AutopilotSwitch
          counter={counter}
          armed={armed}
          next={autopilot}
          onChange={(on) => {
            setArmed(on);
            if (on) setProbability(probability ?? holding.probability);
          }}
        />
      )}
      {probability !== null && <ReasonInput value={reason} onChange={setReason} />}
    </Stack>
  );
}
