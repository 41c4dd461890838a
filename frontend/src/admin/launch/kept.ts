import type { AddedMarket } from "../../api/schema";
import { count } from "../../shared/format";
import { listFormat } from "../../shared/language/formats";

const MOST_NAMED = 3;

/** What items that were added again have kept as it was, a sentence for each field. Empty if all was taken. */
export function keptInWords(added: AddedMarket[]): string {
  const fields = new Set(added.flatMap(({ kept = [] }) => kept));
  const sentences = [...fields].map((field) => {
    // An item has a market in each arm.
    const ids = [...new Set(added.filter(({ kept }) => kept?.includes(field)).map(({ item_id }) => item_id))];
    const more = ids.length > MOST_NAMED ? [count(ids.length - MOST_NAMED, "other")] : [];
    const items = listFormat().format([...ids.slice(0, MOST_NAMED), ...more]);
    return `${items} kept the earlier ${field.replace(/_id$/, "").replaceAll("_", " ")}.`;
  });
  if (fields.has("forecasts")) sentences.push("A model revises its forecasts over REST, and not by a table.");
  return sentences.join(" ");
}
