import { Checkbox, Radio, Stack } from "@mantine/core";
import { useState } from "react";
import { percent } from "../../../shared/format";
import { t } from "../../../shared/language";
import { CreditsInput, useCredits } from "../CreditsInput";
import { usualAmount } from "../orders";
import { PlainDeal } from "../PlainDeal";
import { useQuote } from "../useQuote";
import type { TicketState } from "../useTicket";
import classes from "./options.module.css";

type Props = { ticket: TicketState; option: string | null; onPick(option: string | null): void };

/** Shows the chosen option within its list, without moving the page. */
function reveal(choice: HTMLElement | null) {
  const list = choice?.parentElement;
  if (choice && list) list.scrollTop = choice.offsetTop - (list.clientHeight - choice.clientHeight) / 2;
}

/** Pick one option and an amount. Whatever is held of the others is sold first, unless one keeps it. */
export function PickForm({ ticket, option, onPick }: Props) {
  const { holding, options, prices } = ticket.market;
  const [arrivedWith] = useState(option);
  const [keep, setKeep] = useState(false);
  const amount = useCredits();
  const usual = usualAmount(holding);
  const holdsOthers = options?.some((name, place) => name !== option && holding.shares?.[place]);
  const quoted = useQuote(
    ticket,
    option !== null && amount.micros !== null
      ? { option, budget_micros: amount.micros ?? usual, switch: !keep }
      : null,
  );

  return (
    <Stack component="form" gap="sm" aria-label={t("Back one option")}>
      <Radio.Group
        value={option}
        onChange={onPick}
        label={t("The option to back")}
        labelProps={{ hidden: true, display: "none" }}
      >
        <div className={classes.list}>
          {options?.map((name, place) => (
            <Radio
              key={name}
              rootRef={name === arrivedWith ? reveal : undefined}
              value={name}
              classNames={{ root: classes.choice, labelWrapper: classes.words }}
              label={
                <>
                  {name} <b>{percent(prices?.[place])}</b>
                </>
              }
            />
          ))}
        </div>
      </Radio.Group>
      <CreditsInput label={t("Amount")} amount={amount} suggested={usual} />
      {option !== null && holdsOthers && ticket.allowed.selling && (
        <Checkbox
          label={t("Keep my other options too")}
          checked={keep}
          onChange={(event) => setKeep(event.currentTarget.checked)}
        />
      )}
      <PlainDeal
        ticket={ticket}
        quoted={quoted}
        idle={option === null ? t("Choose an option") : t("Nothing to buy")}
        onDone={() => {
          onPick(null);
          setKeep(false);
          amount.setTyped(undefined);
        }}
      />
    </Stack>
  );
}
