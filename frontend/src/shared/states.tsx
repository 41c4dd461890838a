import { Alert, Button, Center, Loader, Stack, Text, ThemeIcon } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { t } from "./language";

export function Loading() {
  return (
    <Center role="status" aria-label={t("Loading")} p="xl" mih={120}>
      <Loader type="dots" color="gray.5" />
    </Center>
  );
}

type EmptyProps = { title: string; children?: ReactNode; icon?: ReactNode; action?: ReactNode };

/** Says that there is nothing here yet, and what will put something here. */
export function Empty({ title, children, icon, action }: EmptyProps) {
  return (
    <Stack align="center" ta="center" gap={6} py="xl" px="md">
      {icon && (
        <ThemeIcon variant="light" size={48} radius="xl" mb={6} aria-hidden>
          {icon}
        </ThemeIcon>
      )}
      <Text fw={600}>{title}</Text>
      {children && (
        <Text c="dimmed" size="sm" maw={420} mb={action ? "xs" : 0}>
          {children}
        </Text>
      )}
      {action}
    </Stack>
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  return (
    <Alert color="red" icon={<IconAlertTriangle aria-hidden />}>
      <Stack align="flex-start" gap="xs">
        {messageOf(error)}
        {onRetry && (
          <Button variant="default" size="xs" onClick={() => onRetry()}>
            {t("Try again")}
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

/** For a mutation's `onError`. */
export function notifyError(error: unknown) {
  notifications.show({ color: "red", message: messageOf(error) });
}

type Query<T> = { data: T | undefined; error: unknown; refetch: () => unknown };

/** A query's data, or else its loading or error state. Data already shown outlasts a failed refresh. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />;
}
