import { Button } from "@mantine/core";
import { api } from "../../api/client";
import { t } from "../../shared/language";
import { Markdown } from "../../shared/Markdown";
import { ErrorState } from "../../shared/states";
import { adoptProfile, mine, useProfile } from "../session";
import { CardPage } from "../shell/CardPage";

export function Instructions() {
  const profile = useProfile();
  const read = api.useMutation("post", "/api/v1/me/{participant_id}/instructions", {
    onSuccess: adoptProfile,
  });
  return (
    <CardPage eyebrow={profile.study.name} title={t("Instructions")}>
      <Markdown html={profile.instructions_html} />
      {read.error && <ErrorState error={read.error} />}
      <Button mt="xs" mr="auto" loading={read.isPending} onClick={() => read.mutate(mine(profile))}>
        {t("Continue")}
      </Button>
    </CardPage>
  );
}
