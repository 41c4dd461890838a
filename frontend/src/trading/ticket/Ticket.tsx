import { Alert, Card } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconAlertTriangle, IconCheck, IconHourglass, IconPlayerPause } from "@tabler/icons-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { t } from "../../shared/language";
import { Loading } from "../../shared/states";
import classes from "./Ticket.module.css";
import { EXPIRY_MS, type TicketProps, type TicketState, useTicket } from "./useTicket";
import { YesNoForms } from "./yesno/YesNoForms";

const OptionForms = lazy(() => import("./options/OptionForms"));
const NumberForms = lazy(() => import("./number/NumberForms"));

const PATIENCE_MS = 2000;

/** The frame of one market's forms. Once they are gone, it still says what became of the last click. */
export function Ticket({ mayTrade, ...given }: TicketProps & { mayTrade: boolean }) {
  const ticket = useTicket(given);
  const { market, hand, setHand } = ticket;
  if (!mayTrade || (market.status !== "open" && market.status !== "paused"))
    return (ticket.busy || ticket.notice) && <Status ticket={ticket} />;
  const Forms = market.options ? OptionForms : market.range ? NumberForms : YesNoForms;
  return (
    <Card
      component="section"
      aria-label={t("Trade")}
      pt={market.price === null ? "lg" : "xs"}
      onPointerDown={() => setHand("down")}
      onPointerUp={() => setHand("up")}
      onPointerCancel={() => setHand("up")}
      onKeyDown={() => hand !== "up" && setHand("up")}
    >
      {market.status === "paused" && (
        <Alert
          role="note"
          color="yellow"
          my="xs"
          p="sm"
          title={t("Trading is paused")}
          icon={<IconPlayerPause aria-hidden />}
        >
          {market.remaining_ms === null
            ? t("The closing date does not move. This page will carry on by itself.")
            : t("The clock has stopped too. This page will carry on by itself.")}
        </Alert>
      )}
      <Suspense fallback={<Loading />}>
        <Forms ticket={ticket} />
      </Suspense>
      <Status ticket={ticket} />
    </Card>
  );
}

function Status({ ticket: { busy, online, notice } }: { ticket: TicketState }) {
  const [slow] = useDebouncedValue(busy, PATIENCE_MS);
  const status = useRef<HTMLDivElement>(null);
  const waiting = busy && (slow || !online);
  useEffect(() => {
    if (!notice && !waiting) return;
    // On a phone it lies below the button, and so under the bar.
    status.current?.scrollIntoView({ block: "nearest" });
    // An action can take away the control that had the focus, as selling everything does.
    if (document.activeElement === document.body) status.current?.focus();
  }, [notice, waiting]);

  const [color, Icon] = notice?.kind === "done" ? ["ink", IconCheck] : ["red", IconAlertTriangle];
  return (
    <div role="status" ref={status} tabIndex={-1} className={classes.status}>
      {waiting && (
        <Alert role="none" p="sm" color="yellow" icon={<IconHourglass aria-hidden />}>
          {t(
            "Waiting to hear whether your order arrived. It cannot be placed twice, or more than {seconds} seconds after your click.",
            { seconds: EXPIRY_MS / 1000 },
          )}
        </Alert>
      )}
      {notice && (
        <Alert role="none" p="sm" color={color} icon={<Icon aria-hidden />}>
          {notice.text}
        </Alert>
      )}
    </div>
  );
}
