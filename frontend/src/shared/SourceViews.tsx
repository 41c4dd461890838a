import { Badge, Box, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { SourceView } from "../api/schema";
import { dateTime, percent } from "./format";
import { type Asked, viewInWords } from "./kinds/words";
import { rich, t } from "./language";

export function sourceKind({ is_language_model }: Pick<SourceView, "is_language_model">): string {
  return is_language_model ? t("Language model") : t("Outside model");
}

function viewOf({ probability, probabilities, summary }: SourceView, asked: Asked | undefined): string {
  if (!probabilities) return t("{chance} yes", { chance: percent(probability) });
  return asked ? viewInWords(asked, probabilities) : (summary ?? "");
}

/** Without `asked`, a view of options or a number is in the server's English. */
type Props<View> = { sources: View[]; asked?: Asked; beside?: (source: View) => ReactNode };

/** What each outside forecaster says, and why. Its reason is plain text, whatever it holds. */
export function SourceViews<View extends SourceView>({ sources, asked, beside }: Props<View>) {
  if (!sources.length) return null;
  return (
    <Stack component="ul" aria-label={t("Sources' views")} gap="sm" m={0} p={0} style={{ listStyle: "none" }}>
      {sources.map((source) => (
        <Box component="li" key={source.name} style={{ overflowWrap: "anywhere" }}>
          <Group gap="xs" style={{ rowGap: 2 }}>
            <Text size="sm">
              {rich("<b>{name}</b> says <b>{view}</b>", { name: source.name, view: viewOf(source, asked) })}
            </Text>
            <Badge variant="light" color="gray" size="sm">
              {sourceKind(source)}
            </Badge>
            <Text size="sm" c="dimmed" ml="auto">
              {beside?.(source)}
            </Text>
          </Group>
          {source.reason && (
            <Text size="sm" mt={2}>
              {t("“{quotation}”", { quotation: source.reason })}
            </Text>
          )}
          {source.revised_at && (
            <Text size="xs" c="dimmed">
              {t("As of {date}", { date: dateTime(source.revised_at) })}
            </Text>
          )}
        </Box>
      ))}
    </Stack>
  );
}
