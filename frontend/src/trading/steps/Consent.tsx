import { Button, Group } from "@mantine/core";
import { api, queryClient } from "../../api/client";
import { t } from "../../shared/language";
import { Markdown } from "../../shared/Markdown";
import { ErrorState } from "../../shared/states";
import { adoptProfile, mine, useProfile } from "../session";
import { CardPage } from "../shell/CardPage";
import { Withdraw } from "./Withdraw";

export default function Consent() {
  const profile = useProfile();
  const agree = api.useMutation("post", "/api/v1/me/{participant_id}/consent", {
    onSuccess: adoptProfile,
    // The form may have changed since it was loaded.
    onError: () => queryClient.invalidateQueries(),
  });
  const body = { version: profile.consent_version ?? "" };
  return (
    <CardPage eyebrow={profile.study.name} title={t("Your consent")}>
      <Markdown html={profile.consent_html} />
      {agree.error && <ErrorState error={agree.error} />}
      <Group mt="xs">
        <Button loading={agree.isPending} onClick={() => agree.mutate({ ...mine(profile), body })}>
          {t("I agree to take part")}
        </Button>
        <Withdraw label={t("I do not agree")} />
      </Group>
    </CardPage>
  );
}
