import { Text } from "@mantine/core";
import { useThrottledCallback } from "@mantine/hooks";
import { type QueryKey, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { useParams } from "react-router";
import { isRefusal, queryClient } from "../../api/client";
import type { Profile } from "../../api/schema";
import { t } from "../../shared/language";
import { browserLanguage } from "../../shared/language/current";
import { InLanguage, Waiting } from "../../shared/language/InLanguage";
import { ErrorState } from "../../shared/states";
import { FreshLink } from "../joining/FreshLink";
import { ConnectionContext, ProfileContext, profileQuery, useLastParticipant } from "../session";
import { Connection } from "../socket/Connection";
import type { ServerMessage } from "../socket/frames";
import { Steps } from "../steps/Steps";
import { announce, noticeOf } from "../ticket/notice";
import { CardPage } from "./CardPage";
import { Shell } from "./Shell";
import { useNotedLocale } from "./useNotedLocale";

/** Frames after which the pages fetched over REST may be out of date. */
const NEWS: ServerMessage["type"][] = ["snapshot", "markets", "refresh"];

/** Everyone hears the news at once, so a hidden tab waits to ask again until it is looked at. */
function outdate(queryKey?: QueryKey) {
  queryClient.invalidateQueries({ queryKey, refetchType: document.hidden ? "none" : "active" });
}

/** Everything under `/p/ID/`: loads who this is, and keeps them connected. */
export function Participant() {
  const { participantId = "" } = useParams();
  const { data, error, refetch } = useQuery(profileQuery(participantId));
  if (!data && !error) return <Waiting />;
  return (
    <InLanguage language={data?.language ?? browserLanguage() ?? data?.locale.language}>
      {data && !isRefusal(error) ? (
        <Connected key={participantId} profile={data} />
      ) : (
        <NotLoaded error={error} onRetry={refetch} />
      )}
    </InLanguage>
  );
}

function NotLoaded({ error, onRetry }: { error: unknown; onRetry(): void }) {
  return isRefusal(error) ? (
    <CardPage title={t("Open your link again")}>
      <Text>
        {t(
          "This browser is not signed in to the study. Use the link that you were given, or ask the researcher for a new one.",
        )}
      </Text>
      <FreshLink />
    </CardPage>
  ) : (
    <CardPage title={t("The study could not be loaded")}>
      <ErrorState error={error} onRetry={onRetry} />
    </CardPage>
  );
}

function Connected({ profile }: { profile: Profile }) {
  const refetch = useThrottledCallback(() => outdate(), 1000);
  const [connection] = useState(() => new Connection(profile.study.id, profile.id));
  useNotedLocale(profile);
  const [, remember] = useLastParticipant();
  useEffect(() => remember(profile.id), [remember, profile.id]);
  const onNews = useEffectEvent(() => refetch());
  const gone = profile.step === "withdrawn" || profile.step === "excluded";
  useEffect(() => {
    if (gone) return;
    return connection.open({
      onFrame({ type }) {
        if (type === "announcement") outdate(profileQuery(profile.id).queryKey);
        else if (NEWS.includes(type)) onNews();
      },
      onRefused: () => onNews(),
      onRecovered: (instruction, reply) => noticeOf(instruction, reply).then(announce),
    });
  }, [connection, gone, profile.id]);

  return (
    <ProfileContext value={profile}>
      <ConnectionContext value={connection}>
        <Steps>
          <Shell />
        </Steps>
      </ConnectionContext>
    </ProfileContext>
  );
}
