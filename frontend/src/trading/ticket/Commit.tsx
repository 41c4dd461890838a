import { Button, type ButtonProps } from "@mantine/core";
import { type MouseEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { credits } from "../../shared/format";
import { rich, t } from "../../shared/language";
import classes from "./Ticket.module.css";
import { EXPIRY_MS, type TicketState } from "./useTicket";

type Props = ButtonProps & {
  ticket: TicketState;
  /** Changes whenever the person changes what they ask for. */
  terms: string;
  /** What is on show is of older terms, and a new quote is on its way. */
  loading?: boolean;
  /** The most that the person can lose in this market after the click. */
  lossMicros?: number | undefined;
  /** Over half the stake, and so asked about twice. */
  large?: boolean | undefined;
  /** Absent while there is nothing to send. */
  onSubmit?: (() => void) | undefined | false;
};

/**
 * The most that one can lose, and the button that accepts it. The button keeps the keyboard's focus while
 * unavailable, a double click counts once, and a press made while the quote loads waits for it.
 */
export function Commit({ ticket, terms, loading, lossMicros, large, onSubmit, children, ...look }: Props) {
  const [asked, setAsked] = useState<{ terms: string; question: string }>();
  const [early, setEarly] = useState<{ terms: string; seenMicros: number; atMs: number }>();
  if (asked && asked.terms !== terms) setAsked(undefined);
  if (early && early.terms !== terms) setEarly(undefined);
  const unavailable = !ticket.ready || ticket.busy || !(onSubmit || loading);

  function press(seenMicros = Infinity) {
    if (unavailable || !onSubmit) return;
    const doubt = large
      ? t("Over half your stake. Sure?")
      : (lossMicros ?? 0) > seenMicros &&
        t("You can now lose {amount}. Sure?", { amount: credits(lossMicros) });
    const question = !asked && doubt;
    setAsked(question ? { terms, question } : undefined);
    if (!question) onSubmit();
  }

  function click(event: MouseEvent<HTMLButtonElement>) {
    event.preventDefault();
    if (unavailable || event.detail > 1 || event.currentTarget.form?.reportValidity() === false) return;
    if (loading) setEarly({ terms, seenMicros: lossMicros ?? Infinity, atMs: Date.now() });
    else press();
  }

  const pressLate = useEffectEvent(press);
  useEffect(() => {
    if (!early || loading) return;
    setEarly(undefined);
    if (Date.now() - early.atMs < EXPIRY_MS) pressLate(early.seenMicros);
  }, [early, loading]);

  const block = useInView(!loading && onSubmit ? terms : undefined, ticket.hand);
  return (
    <div ref={block} className={classes.commit} data-loading={loading || undefined}>
      {lossMicros !== undefined && (
        <p>
          {rich("You can lose at most <b>{amount}</b>", {
            amount: credits(lossMicros),
            b: <b data-testid="most-loss" />,
          })}
        </p>
      )}
      <Button
        type="submit"
        size="md"
        fullWidth
        classNames={{ root: classes.button, label: classes.label }}
        aria-disabled={unavailable || !!loading}
        data-disabled={unavailable || undefined}
        onClick={click}
        {...look}
      >
        {asked?.question ?? children}
      </Button>
    </div>
  );
}

/** On a phone a quote pushes the button off the screen. This fetches it back, once for each deal. */
function useInView(deal: string | undefined, hand: TicketState["hand"]) {
  const block = useRef<HTMLDivElement>(null);
  const fetched = useRef<string>(undefined);
  useEffect(() => {
    if (hand === "down" || deal === fetched.current) return;
    fetched.current = deal;
    if (deal && hand === "up") block.current?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }, [deal, hand]);
  return block;
}
