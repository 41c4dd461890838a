import { Button, type ButtonProps } from "@mantine/core";
import { type MouseEvent, type Ref, useState } from "react";
import type { Counter } from "./counter";
import classes from "./Ticket.module.css";

type Props = ButtonProps & {
  ref?: Ref<HTMLButtonElement>;
  counter: Pick<Counter, "ready" | "busy">;
  /** Absent while there is nothing to send. */
  onCommit?: (() => void) | undefined | false;
  /** The label is of an older quote, and a new one is on its way. */
  stale?: boolean;
  /** Asked first, in place of the label. */
  confirm?: string | undefined | false;
};

/** A button that spends. It keeps the keyboard's focus while unavailable, and a double click counts once. */
export function Commit({ counter, onCommit, stale, confirm, children, ...look }: Props) {
  const [asked, setAsked] = useState<Props["confirm"]>();
  const unavailable = !onCommit || !counter.ready || counter.busy;
  const asking = confirm && asked === confirm;

  function click(event: MouseEvent) {
    event.preventDefault();
    if (unavailable || stale || event.detail > 1) return;
    setAsked(!asking && confirm);
    if (asking || !confirm) onCommit();
  }

  return (
    <Button
      type="submit"
      size="md"
      fullWidth
      className={classes.commit}
      aria-disabled={unavailable || !!stale}
      data-disabled={unavailable || undefined}
      onClick={click}
      {...look}
    >
      {asking ? confirm : children}
    </Button>
  );
}
