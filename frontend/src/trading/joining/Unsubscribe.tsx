import { Button, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "react-router";
import { api, client, isRefusal, queryClient, result } from "../../api/client";
import type { Subscription } from "../../api/schema";
import { t } from "../../shared/language";
import { browserLanguage } from "../../shared/language/current";
import { InLanguage, Waiting } from "../../shared/language/InLanguage";
import { ErrorState } from "../../shared/states";
import { CardPage } from "../shell/CardPage";

const keyed = (key: string) => ({ params: { query: { key } } });
const subscriptionQuery = (key: string) => api.queryOptions("get", "/api/v1/mail/subscription", keyed(key));

/** `/unsubscribe#KEY`. It waits for a click, since some mail scanners run a page's scripts. */
export default function Unsubscribe() {
  const key = useLocation().hash.slice(1);
  const { data, error, refetch } = useQuery(subscriptionQuery(key));
  if (!data && !error) return <Waiting />;
  return (
    <InLanguage language={data?.language ?? browserLanguage()}>
      {data ? <Choice key={key} secret={key} found={data} /> : <NotLoaded error={error} onRetry={refetch} />}
    </InLanguage>
  );
}

function Choice({ secret, found }: { secret: string; found: Subscription }) {
  const change = useMutation({
    mutationFn: (subscribe: boolean) =>
      result(client.POST(subscribe ? "/api/v1/mail/resubscribe" : "/api/v1/mail/unsubscribe", keyed(secret))),
    onSuccess: (now) => queryClient.setQueryData(subscriptionQuery(secret).queryKey, now),
  });
  const { subscribed, study_name } = found;
  const whileSubscribed = change.isSuccess ? t("You are subscribed again") : t("Stop mail from this study?");
  return (
    <CardPage eyebrow={study_name} title={subscribed ? whileSubscribed : t("You are unsubscribed")}>
      <Text>
        {subscribed
          ? t("If you unsubscribe, you stay in the study and your links keep working.")
          : t("This study sends you no more mail, unless you ask for a link. You are still part of it.")}
      </Text>
      {change.error && <ErrorState error={change.error} />}
      <Button
        variant={subscribed && !change.isSuccess ? "filled" : "default"}
        mr="auto"
        loading={change.isPending}
        onClick={() => change.mutate(!subscribed)}
      >
        {subscribed ? t("Unsubscribe") : t("Subscribe again")}
      </Button>
    </CardPage>
  );
}

function NotLoaded({ error, onRetry }: { error: unknown; onRetry(): void }) {
  return (
    <CardPage title={t("This link did not work")}>
      {isRefusal(error) ? (
        <Text>{t("It is incomplete, or the study no longer has your address.")}</Text>
      ) : (
        <ErrorState error={error} onRetry={onRetry} />
      )}
    </CardPage>
  );
}
