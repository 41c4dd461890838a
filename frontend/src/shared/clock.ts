import { useEffect, useSyncExternalStore } from "react";

/** The browser's time zone, such as "Europe/Berlin". */
export const OWN_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

let offsetMs = 0;

/** Learn the server's time from a message that carries it. Until then the device's clock stands in. */
export function setServerTime(epochMs: number) {
  offsetMs = epochMs - Date.now();
}

/** The same from a reply's `now`, whenever a new one comes. */
export function useServerTime(now: string | false | undefined) {
  useEffect(() => {
    if (now) setServerTime(Date.parse(now));
  }, [now]);
}

export function serverNow(): number {
  return Date.now() + offsetMs;
}

// One timer serves every countdown on the page, so that they all tick together.
const listeners = new Set<() => void>();
let timer: number | undefined;

function subscribe(listener: () => void) {
  if (!listeners.size) {
    timer = window.setInterval(() => {
      for (const tick of listeners) tick();
    }, 250);
  }
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (!listeners.size) clearInterval(timer);
  };
}

/** A value that follows the server's clock. The component renders only when the value changes. */
export function useClock<T extends string | number | boolean>(read: (nowMs: number) => T): T {
  return useSyncExternalStore(subscribe, () => read(Math.floor(serverNow() / 250) * 250));
}
