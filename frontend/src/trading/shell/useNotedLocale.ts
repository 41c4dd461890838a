import { useEffect } from "react";
import { client } from "../../api/client";
import type { Profile } from "../../api/schema";
import { browserLanguage } from "../../shared/language/current";
import { mine } from "../session";

/** Tells the server this browser's language and time zone, for the person's mail. */
export function useNotedLocale({ id, step, locale }: Profile) {
  const taking = !["consent", "withdrawn", "excluded"].includes(step);
  useEffect(() => {
    const language = browserLanguage() ?? locale.language;
    const time_zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
    if (!taking || (language === locale.language && time_zone === locale.time_zone)) return;
    // Nothing on the screen depends on it, and the next visit tries again.
    client
      .PUT("/api/v1/me/{participant_id}/locale", { ...mine({ id }), body: { language, time_zone } })
      .catch(() => {});
  }, [id, taking, locale.language, locale.time_zone]);
}
