import { useEffect } from "react";
import { client } from "../../api/client";
import type { Profile } from "../../api/schema";
import { OWN_ZONE } from "../../shared/clock";
import { browserLanguage } from "../../shared/language/current";
import { mine } from "../session";

/** Tells the server this browser's language and time zone, for the person's mail. */
export function useNotedLocale({ id, step, locale }: Profile) {
  const taking = !["consent", "withdrawn", "excluded"].includes(step);
  useEffect(() => {
    const language = browserLanguage() ?? locale.language;

    if (!taking || (language === locale.language && OWN_ZONE === locale.time_zone)) return;
    // Nothing on the screen depends on it, and the next visit tries again.
    client
      .PUT("/api/v1/me/{participant_id}/locale", { ...mine({ id }), body: { language, time_zone: OWN_ZONE } })
      .catch(() => {});
  }, [id, taking, locale.language, locale.time_zone]);
}
