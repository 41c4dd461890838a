import { Card, Text } from "@mantine/core";
import { lazy, Suspense } from "react";
import type { MyItem } from "../../api/schema";
import { t } from "../../shared/language";
import { Markdown } from "../../shared/Markdown";

const ItemChanges = lazy(() => import("../../shared/ItemChanges"));

/** How an item will be resolved, and what has changed about it. */
export function Terms({ criteria_html, changes }: Pick<MyItem, "criteria_html" | "changes">) {
  return (
    <>
      {criteria_html && (
        <Card component="section" aria-label={t("How it will be resolved")} padding="md">
          <Text size="xs" c="dimmed" mb={4}>
            {t("How it will be resolved")}
          </Text>
          <Markdown html={criteria_html} small />
        </Card>
      )}
      {changes.length > 0 && (
        <Suspense>
          <ItemChanges changes={changes} />
        </Suspense>
      )}
    </>
  );
}
