import { SimpleGrid, Text } from "@mantine/core";
import type { MyResults } from "../../api/schema";
import { score } from "../../shared/format";
import { plural, sentences, t } from "../../shared/language";
import { Section } from "../shell/Page";
import { Bars } from "./Bars";

const kinds = () =>
  [
    {
      key: "options",
      title: t("Accuracy with options"),
      note: t("The more chance you gave the true option, the lower."),
    },
    { key: "numbers", title: t("Accuracy with numbers"), note: t("A near miss beats a far one.") },
  ] as const;

/** Errors over the questions with options, and over those about a number. */
export function KindScores({ results }: { results: MyResults }) {
  const sections = kinds().flatMap(({ key, title, note }) => {
    if (!results[key]) return [];
    const { markets, mine, bots, crowd, forecast } = results[key];
    const values = { mine, bots, ...(forecast === null ? { crowd } : { forecast }) };
    const max = Math.max(0.1, ...Object.values(values).map((value) => value ?? 0));
    return (
      <Section key={key} title={title}>
        <Bars
          label={plural(markets, "Error over {count} question", "Error over {count} questions")}
          values={values}
          max={max}
          format={score}
        />
        <Text size="sm" c="dimmed">
          {sentences(t("0 is perfect, and 1 the worst."), note)}
        </Text>
      </Section>
    );
  });
  return sections.length > 0 && <SimpleGrid cols={{ base: 1, sm: sections.length }}>{sections}</SimpleGrid>;
}
