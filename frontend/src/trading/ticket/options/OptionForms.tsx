import { NativeSelect, Stack } from "@mantine/core";
import { useState } from "react";
import { t } from "../../../shared/language";
import { BeliefForm } from "../BeliefForm";
import { BlindForm } from "../BlindForm";
import { canSell, MANY } from "../many/answering";
import { SellAllForm } from "../many/SellAllForm";
import { SellForm } from "../SellForm";
import type { TicketState } from "../useTicket";
import { Ways } from "../Ways";
import { Backing, OptionBars } from "./OptionBars";
import { PickForm } from "./PickForm";

const BARS = {
  ...MANY,
  Input: OptionBars,
  prompt: (first: boolean) => (first ? t("Move a bar to begin") : t("Move a bar to update")),
};

/** Every way to answer a question with options. */
export default function OptionForms({ ticket }: { ticket: TicketState }) {
  const sellable = canSell(ticket);
  const [way, setWay] = useState<string | null>("belief");
  const [picked, pick] = useState<string | null>(null);
  if (way === "sell" && !sellable) setWay("belief");
  if (ticket.market.price === null) return <BlindForm ticket={ticket} answering={BARS} />;

  function back(option: string) {
    pick(option);
    setWay("pick");
    ticket.clearNotice();
  }

  const bars = (
    <Backing value={back}>
      <BeliefForm ticket={ticket} answering={BARS} />
    </Backing>
  );
  return (
    <Ways
      ticket={ticket}
      chosen={way}
      onChoose={setWay}
      ways={[
        { key: "belief", label: t("Chances"), form: bars },
        {
          key: "pick",
          label: t("Pick one"),
          form: <PickForm ticket={ticket} option={picked} onPick={pick} />,
        },
        sellable && { key: "sell", label: t("Sell"), form: <Selling ticket={ticket} /> },
      ]}
    />
  );
}

function Selling({ ticket }: { ticket: TicketState }) {
  const { options, holding } = ticket.market;
  const held = (options ?? [])
    .map((option, place) => ({ option, shares: holding.shares?.[place] ?? 0 }))
    .filter(({ shares }) => shares);
  const [name, setName] = useState("");
  const one = held.length === 1 ? held[0] : held.find(({ option }) => option === name);
  return (
    <Stack gap="sm">
      {held.length > 1 && (
        <NativeSelect
          aria-label={t("What to sell")}
          size="md"
          data={[{ value: "", label: t("Everything") }, ...held.map(({ option }) => option)]}
          value={one?.option ?? ""}
          onChange={(event) => setName(event.currentTarget.value)}
        />
      )}
      {one ? (
        <SellForm
          key={one.option}
          ticket={ticket}
          of={{ side: "yes", option: one.option }}
          held={one.shares}
        />
      ) : (
        <SellAllForm ticket={ticket} />
      )}
    </Stack>
  );
}
