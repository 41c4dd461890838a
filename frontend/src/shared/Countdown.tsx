import { useMemo } from "react";
import { useClock } from "./clock";
import { dateTime, duration } from "./format";

/** The time left until an instant (ISO text or epoch milliseconds), on the server's clock. */
export function Countdown({ until }: { until: string | number }) {
  const end = new Date(until);
  const title = useMemo(() => dateTime(until), [until]);
  const left = useClock((now) => duration((end.getTime() - now) / 1000));
  return (
    <time role="timer" dateTime={end.toISOString()} title={title} style={{ whiteSpace: "nowrap" }}>
      {left}
    </time>
  );
}
