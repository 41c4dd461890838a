import { Switch } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, queryClient } from "../../api/client";
import { t } from "../../shared/language";
import { ErrorState } from "../../shared/states";
import { mine, useProfile } from "../session";
import { Section } from "../shell/Page";

/** For those whom the study mails. */
export function MailSection() {
  const me = mine(useProfile());
  const query = api.queryOptions("get", "/api/v1/me/{participant_id}/mail", me);
  const subscribed = useQuery(query).data?.subscribed;
  const change = api.useMutation("put", "/api/v1/me/{participant_id}/mail", {
    onSuccess: (now) => queryClient.setQueryData(query.queryKey, now),
  });
  if (subscribed === null || subscribed === undefined) return null;
  return (
    <Section title={t("Mail")}>
      <Switch
        label={t("Send me the study's news, at most once a day")}
        checked={change.isPending ? change.variables.body.subscribed : subscribed}
        onChange={({ currentTarget }) =>
          change.mutate({ ...me, body: { subscribed: currentTarget.checked } })
        }
      />
      {change.error && <ErrorState error={change.error} />}
    </Section>
  );
}
