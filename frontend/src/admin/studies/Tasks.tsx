import { Affix, Card, Progress, Stack, Text } from "@mantine/core";
import { useIsFetching, useIsMutating } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "../../api/client";
import { count } from "../../shared/format";

const ASK_EVERY_MS = 700;
const PATH = "/api/v1/tasks";

/** How far large tasks have come. The pages of their studies wait for them, so it asks whenever a call is slow. */
export function Tasks() {
  const { data: tasks = [], refetch } = api.useQuery("get", PATH);
  const calls = useIsMutating() + useIsFetching({ predicate: ({ queryKey }) => queryKey[1] !== PATH });
  const watching = calls > 0 || tasks.length > 0;
  useEffect(() => {
    if (!watching) return;
    const timer = setInterval(() => refetch({ cancelRefetch: false }), ASK_EVERY_MS);
    return () => clearInterval(timer);
  }, [watching, refetch]);

  if (!tasks.length) return null;
  return (
    <Affix position={{ bottom: 16, left: 16 }} zIndex={400}>
      <Card
        component="section"
        aria-label="Large tasks"
        shadow="md"
        padding="md"
        w="min(20rem, 100vw - 32px)"
      >
        <Stack gap="md">
          {tasks.map(({ study_id, study_name, doing, done, total }) => (
            <Stack key={study_id} gap={6}>
              <Text size="sm" fw={600}>
                {doing}
                {total > 1 && `: ${count(done)} of ${count(total)}`}
              </Text>
              <Progress
                value={total > 1 ? (100 * done) / total : 100}
                animated={total <= 1}
                aria-label={doing}
              />
              <Text size="xs" c="dimmed" truncate>
                {study_name}
              </Text>
            </Stack>
          ))}
        </Stack>
      </Card>
    </Affix>
  );
}
