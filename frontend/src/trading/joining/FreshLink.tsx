import { Alert, Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { SubmitEvent } from "react";
import { api } from "../../api/client";
import { t } from "../../shared/language";
import { ErrorState } from "../../shared/states";

/** Asks for a link by mail. On a server that sends none, it shows nothing. */
export function FreshLink() {
  const offer = api.useQuery("get", "/api/v1/mail", {}, { staleTime: "static" });
  const asking = api.useMutation("post", "/api/v1/mail/link");
  const [email, setEmail] = useInputState("");
  if (!offer.data?.available) return null;
  function ask(event: SubmitEvent) {
    event.preventDefault();
    asking.mutate({ body: { email } });
  }
  return (
    <form onSubmit={ask}>
      <Stack gap="xs">
        <Group align="flex-end" gap="xs">
          <TextInput
            label={t("Lost your link? Get a new one by e-mail.")}
            placeholder={t("Your e-mail address")}
            inputMode="email"
            autoComplete="email"
            autoCapitalize="none"
            maxLength={200}
            flex="1 1 16rem"
            value={email}
            onChange={setEmail}
          />
          <Button type="submit" loading={asking.isPending} disabled={!/.@./.test(email)}>
            {t("Send me a link")}
          </Button>
        </Group>
        {asking.error && <ErrorState error={asking.error} />}
        {asking.isSuccess && asking.variables.body.email === email && (
          <Alert role="status">
            <Text size="sm">
              {t(
                "If a study has this address, a link is on its way. If none comes within a few minutes, look among your junk mail, or ask the researcher.",
              )}
            </Text>
          </Alert>
        )}
      </Stack>
    </form>
  );
}
