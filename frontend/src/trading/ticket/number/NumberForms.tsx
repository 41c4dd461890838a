import { useState } from "react";
import { t } from "../../../shared/language";
import { BeliefForm } from "../BeliefForm";
import { BlindForm } from "../BlindForm";
import { canSell, MANY } from "../many/answering";
import { SellAllForm } from "../many/SellAllForm";
import type { TicketState } from "../useTicket";
import { Ways } from "../Ways";
import { GuessInput } from "./GuessInput";

const GUESS = {
  ...MANY,
  Input: GuessInput,
  prompt: (first: boolean) =>
    first ? t("Set your best guess to begin") : t("Set your best guess to update"),
};

/** Every way to answer a question about a number. */
export default function NumberForms({ ticket }: { ticket: TicketState }) {
  const sellable = canSell(ticket);
  const [way, setWay] = useState<string | null>("belief");
  if (way === "sell" && !sellable) setWay("belief");
  if (ticket.market.price === null) return <BlindForm ticket={ticket} answering={GUESS} />;
  return (
    <Ways
      ticket={ticket}
      chosen={way}
      onChoose={setWay}
      ways={[
        { key: "belief", label: t("Your estimate"), form: <BeliefForm ticket={ticket} answering={GUESS} /> },
        sellable && { key: "sell", label: t("Sell"), form: <SellAllForm ticket={ticket} /> },
      ]}
    />
  );
}
