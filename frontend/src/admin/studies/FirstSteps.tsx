import { Button, Card, SimpleGrid, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { IconArrowRight, IconCheck } from "@tabler/icons-react";
import { Link } from "react-router";
import { api } from "../../api/client";

const LAUNCH = "/admin/studies/new";
const STEPS = [
  {
    title: "Bring a table",
    text: "One row for each past item, with a column that says how it turned out. CSV, TSV or Excel.",
    link: "Upload a table",
    to: "/admin/datasets",
  },
  {
    title: "Train the bots",
    text: "They learn from your table, and you see how well they forecast rows that they have not seen.",
    link: "Train a model",
    to: "/admin/models",
  },
  {
    title: "Open the markets",
    text: "Pick items and hand out links. With no table, type your own questions and people trade alone.",
    link: "Design a study",
    to: LAUNCH,
  },
];

/** What an admin with no study sees: the way to the first one, and how far along it they are. */
export function FirstSteps() {
  const datasets = api.useQuery("get", "/api/v1/datasets").data;
  const models = api.useQuery("get", "/api/v1/models").data;
  const reached = models?.length ? 2 : datasets?.length ? 1 : 0;
  const model = models?.find(({ status }) => status === "ready");
  return (
    <SimpleGrid cols={{ base: 1, sm: 3 }}>
      {STEPS.map(({ title, text, link, to }, index) => (
        <Card key={title} p="xl">
          <Stack align="flex-start" gap="xs" h="100%">
            <ThemeIcon variant="light" color={index < reached ? "yes" : "ink"} size={36} radius="xl" fw={600}>
              {index < reached ? <IconCheck size={18} aria-label="Done" /> : index + 1}
            </ThemeIcon>
            <Title order={2}>{title}</Title>
            <Text c="dimmed" size="sm" flex={1}>
              {text}
            </Text>
            <Button
              component={Link}
              to={model && to === LAUNCH ? `${to}?model=${model.id}` : to}
              mt="xs"
              variant={index === reached ? "filled" : "default"}
              rightSection={<IconArrowRight size={16} aria-hidden />}
            >
              {link}
            </Button>
          </Stack>
        </Card>
      ))}
    </SimpleGrid>
  );
}
