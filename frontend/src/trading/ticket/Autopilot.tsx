import { Switch } from "@mantine/core";
import { useState } from "react";
import type { Holding } from "../../api/schema";
import { credits } from "../../shared/format";
import { plural, t } from "../../shared/language";
import { CreditsInput, useCredits } from "./CreditsInput";
import { usualLoss } from "./orders";
import type { TicketState } from "./useTicket";

/** The autopilot that the next answer will carry: the running one, until the person changes it. */
export function useAutopilot(holding: Holding) {
  const { autopilot, stake_micros, worst_loss_micros } = holding;
  const [armed, setArmed] = useState(false);
  const limit = useCredits();
  // Where the price is hidden, so is what one has at risk, and only the stake is a true limit.
  const adjustable = worst_loss_micros !== null;
  const usualMicros = autopilot ? (autopilot.cap_micros ?? stake_micros) : usualLoss(holding);
  return {
    on: armed || !!autopilot,
    /** There is a change that only the button will send. */
    edited: armed || limit.typed !== undefined,
    /** Null while what is typed cannot be read. */
    capMicros: limit.micros === null ? null : Math.min(limit.micros ?? usualMicros, stake_micros),
    adjustable,
    usualMicros,
    limit,
    arm: () => setArmed(true),
    reset() {
      setArmed(false);
      limit.setTyped(undefined);
    },
  };
}

type Props = { ticket: TicketState; pilot: ReturnType<typeof useAutopilot> };

/** Switching it on takes effect with the button, beside its limit. Switching it off does so at once. */
export function AutopilotSwitch({ ticket, pilot }: Props) {
  const { market_id, holding } = ticket.market;
  if (!ticket.allowed.autopilot) return null;

  function toggle(on: boolean) {
    if (on) return pilot.arm();
    pilot.reset();
    if (holding.autopilot) ticket.send({ type: "autopilot", market_id, autopilot: null });
  }

  let description = t("Off. Nothing is traded unless you click.");
  if (holding.autopilot)
    description = t("On. It trades on your last answer until the close, even with this tab shut.");
  else if (pilot.on)
    description = t(
      "Starts with the button, and trades on your answer until the close, even with this tab shut.",
    );
  return (
    <>
      <Switch
        label={t("Autopilot")}
        withThumbIndicator={false}
        description={description}
        checked={pilot.on}
        onChange={(event) => toggle(event.currentTarget.checked)}
        styles={{ label: { fontWeight: 600 }, description: { marginTop: 2 } }}
      />
      {pilot.on && pilot.adjustable && (
        <CreditsInput label={t("Limit on loss")} amount={pilot.limit} suggested={pilot.usualMicros} />
      )}
    </>
  );
}

/** What the autopilot has done in a market, where the server counts it. */
export function autopilotReport({ autopilot_trades, autopilot_cost_micros }: Holding): string {
  if (!autopilot_trades || autopilot_cost_micros === null) return "";
  const amount = credits(Math.abs(autopilot_cost_micros));
  return autopilot_cost_micros < 0
    ? plural(
        autopilot_trades,
        "Autopilot made {count} trade for you, and took out {amount} credits in all.",
        "Autopilot made {count} trades for you, and took out {amount} credits in all.",
        { amount },
      )
    : plural(
        autopilot_trades,
        "Autopilot made {count} trade for you, and put in {amount} credits in all.",
        "Autopilot made {count} trades for you, and put in {amount} credits in all.",
        { amount },
      );
}
