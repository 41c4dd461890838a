import { Card, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

type PageProps = { title: string; lead?: ReactNode; narrow?: boolean; children: ReactNode };

export function Page({ title, lead, narrow, children }: PageProps) {
  return (
    <Stack data-narrow={narrow}>
      <title>{title}</title>
      <div>
        <Title order={1}>{title}</Title>
        {lead && (
          <Text c="dimmed" size="sm" mt={4}>
            {lead}
          </Text>
        )}
      </div>
      {children}
    </Stack>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Card component="section" aria-label={title}>
      <Stack gap="sm">
        <Title order={2}>{title}</Title>
        {children}
      </Stack>
    </Card>
  );
}
