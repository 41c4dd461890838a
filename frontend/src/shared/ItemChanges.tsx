import { Stack, Text } from "@mantine/core";
import type { ItemChange } from "../api/schema";
import { dateTime } from "./format";
import { t } from "./language";
import { Prose } from "./Prose";

function what({ field, after }: ItemChange): string {
  const date = field.endsWith("_at") && after ? dateTime(after) : "";
  return {
    question: t("The question was reworded."),
    description: t("The description was changed."),
    criteria: t("The resolution criteria were changed."),
    links: t("The links were changed."),
    topics: t("The topics were changed."),
    opens_at: date ? t("It now opens on {date}.", { date }) : t("It no longer has an opening date."),
    closes_at: date ? t("It now closes on {date}.", { date }) : t("It no longer has a closing date."),
    note: after,
  }[field];
}

/** An item's corrections and clarifying notes, the latest first, each with what it replaced. */
export default function ItemChanges({ changes }: { changes: ItemChange[] }) {
  return (
    <Stack
      component="section"
      aria-label={t("Corrections and notes")}
      gap="xs"
      p="sm"
      bg="var(--mantine-color-yellow-light)"
      bdrs="md"
    >
      {changes.toReversed().map((change, place, all) => (
        <div key={change.id}>
          {change.changed_at !== all[place - 1]?.changed_at && (
            <Text size="xs" fw={600}>
              {t("Updated on {date}", { date: dateTime(change.changed_at) })}
            </Text>
          )}
          <Prose size="sm">{what(change)}</Prose>
          {change.before && (
            <Text component="details" size="sm">
              <summary style={{ cursor: "pointer" }}>{t("What it was before")}</summary>
              <Prose size="sm">
                {change.field.endsWith("_at") ? dateTime(change.before) : change.before}
              </Prose>
            </Text>
          )}
        </div>
      ))}
    </Stack>
  );
}
