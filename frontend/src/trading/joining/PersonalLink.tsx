import { Text } from "@mantine/core";
import { Navigate, useLocation, useSearchParams } from "react-router";
import { api } from "../../api/client";
import { t } from "../../shared/language";
import { InLanguage } from "../../shared/language/InLanguage";
import { pageOf } from "../session";
import { CardPage } from "../shell/CardPage";
import { Arrival, ONCE } from "./Arrival";
import { FreshLink } from "./FreshLink";

/** `/join#TOKEN`. A fragment never reaches a log or a referrer, and is replaced in the history on arrival. */
export function PersonalLink() {
  const token = useLocation().hash.slice(1);
  const market = useSearchParams()[0].get("market");
  const joined = api.useQuery("post", "/api/v1/join", { body: { token } }, { ...ONCE, enabled: !!token });
  if (!token) {
    return (
      <InLanguage>
        <Incomplete />
      </InLanguage>
    );
  }
  if (!joined.data) {
    return (
      <Arrival error={joined.error} onRetry={joined.refetch}>
        <FreshLink />
      </Arrival>
    );
  }
  const page = market ? `markets/${encodeURIComponent(market)}` : "";
  return <Navigate replace to={pageOf(joined.data.participant_id, page)} state="arrived" />;
}

function Incomplete() {
  return (
    <CardPage title={t("This link is incomplete")}>
      <Text>{t("Its last part, after the # sign, is missing. Copy the whole link and try again.")}</Text>
      <FreshLink />
    </CardPage>
  );
}
