import { Stack } from "@mantine/core";
import { useState } from "react";
import { t } from "../../../shared/language";
import type { Answering } from "../answering";
import { BeliefForm } from "../BeliefForm";
import { BlindForm } from "../BlindForm";
import { kellyOrder, orderFor } from "../orders";
import { SellForm } from "../SellForm";
import type { TicketState } from "../useTicket";
import { Ways } from "../Ways";
import { ChanceInput } from "./ChanceInput";
import { OneShareForm } from "./OneShareForm";
import { SideForm } from "./SideForm";

const CHANCE: Answering<number> = {
  Input: ({ market, ...answer }) => (
    <ChanceInput {...answer} price={market.price} previous={market.holding.probability} />
  ),
  prompt: (first) => (first ? t("Move the slider to begin") : t("Move the slider to update")),
  ownAmount: () => t("Your amount"),
  last: ({ holding }) => holding.probability,
  amountTerms: (budget_micros) => ({ budget_micros, switch: true }),
  order: (quote, rules, chance, ownAmount) => (ownAmount ? orderFor : kellyOrder)(quote, rules, chance),
};

/** Every way to answer a question of yes or no. */
export function YesNoForms({ ticket }: { ticket: TicketState }) {
  const { allowed, market } = ticket;
  const sellable = (["yes", "no"] as const).filter((side) => allowed.selling && market.holding[side]);
  const first = allowed.one_share ? "side" : "belief";
  const [way, setWay] = useState<string | null>(first);
  if (way === "sell" && !sellable.length) setWay(first);
  if (market.price === null) return <BlindForm ticket={ticket} answering={CHANCE} />;
  const Side = allowed.one_share ? OneShareForm : SideForm;
  const selling = (
    <Stack gap="xl">
      {sellable.map((side) => (
        <SellForm key={side} ticket={ticket} of={{ side }} held={market.holding[side] ?? 0} />
      ))}
    </Stack>
  );
  return (
    <Ways
      ticket={ticket}
      chosen={way}
      onChoose={setWay}
      ways={[
        { key: "belief", label: t("Probability"), form: <BeliefForm ticket={ticket} answering={CHANCE} /> },
        { key: "side", label: t("Yes or no"), form: <Side ticket={ticket} /> },
        sellable.length > 0 && { key: "sell", label: t("Sell"), form: selling },
      ]}
    />
  );
}
