import { Paper, SimpleGrid } from "@mantine/core";
import { t } from "../../shared/language";

export function Days({ days, drawn }: { days: string[]; drawn: number | undefined }) {
  return (
    <SimpleGrid
      component="ul"
      aria-label={t("Twenty days")}
      cols={{ base: 7, sm: 10 }}
      spacing={4}
      m={0}
      p={0}
      maw={520}
    >
      {days.map((day, place) => (
        <Paper
          // biome-ignore lint/suspicious/noArrayIndexKey: a day is its place in the list
          key={place}
          component="li"
          withBorder
          radius="sm"
          py={4}
          fz="xs"
          ta="center"
          bg={place === drawn ? "ink" : undefined}
          c={place === drawn ? "white" : undefined}
        >
          {day}
        </Paper>
      ))}
    </SimpleGrid>
  );
}
