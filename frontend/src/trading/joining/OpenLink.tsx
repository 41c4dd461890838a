import { Button, Group, Text } from "@mantine/core";
import { useState } from "react";
import { Link, type LinkProps, Navigate, useParams, useSearchParams } from "react-router";
import { api } from "../../api/client";
import { rich, t } from "../../shared/language";
import { InLanguage } from "../../shared/language/InLanguage";
import { pageOf } from "../session";
import { CardPage } from "../shell/CardPage";
import { Arrival, ONCE } from "./Arrival";

/** `/study/CODE`: the link for everyone, to which Prolific appends who is coming. */
export function OpenLink() {
  const { code = "" } = useParams();
  const [query] = useSearchParams();
  const [someone_else, setSomeoneElse] = useState(false);
  const [prolific_pid, study_id, session_id] = ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"].map(
    (name) => query.get(name) || null,
  );
  const body = { code, prolific_pid, study_id, session_id, someone_else };
  const joined = api.useQuery("post", "/api/v1/join/open", { body }, ONCE);
  if (!joined.data) return <Arrival error={joined.error} onRetry={joined.refetch} />;

  const { participant_id, pseudonym, returning, may_share, language } = joined.data;
  const home = { to: pageOf(participant_id), replace: true, state: "arrived" };
  if (!returning || !may_share) return <Navigate {...home} />;
  return (
    <InLanguage language={language}>
      <WelcomeBack pseudonym={pseudonym} home={home} onSomeoneElse={() => setSomeoneElse(true)} />
    </InLanguage>
  );
}

type Props = { pseudonym: string; home: Pick<LinkProps, "to" | "replace" | "state">; onSomeoneElse(): void };

function WelcomeBack({ pseudonym, home, onSomeoneElse }: Props) {
  return (
    <CardPage title={t("Welcome back")}>
      <Text>{rich("This browser has already joined as <b>{name}</b>.", { name: pseudonym })}</Text>
      <Group>
        <Button component={Link} {...home}>
          {t("Continue as {name}", { name: pseudonym })}
        </Button>
        <Button variant="default" onClick={onSomeoneElse}>
          {t("I am someone else")}
        </Button>
      </Group>
    </CardPage>
  );
}
