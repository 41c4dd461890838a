import { Group, Text, Title } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { useLocation, useParams } from "react-router";
import { api } from "../../api/client";
import type { Projection } from "../../api/schema";
import { useServerTime } from "../../shared/clock";
import { Logo } from "../../shared/Logo";
import { t } from "../../shared/language";
import { InLanguage, Waiting } from "../../shared/language/InLanguage";
import { SchemeToggle } from "../../shared/SchemeToggle";
import { Loaded } from "../../shared/states";
import classes from "./ProjectorPage.module.css";
import { Lobby, MarketsPanel, SidePanel } from "./panels";

/** What a whole room may see. It needs no sign-in: the key in its address lets it read this and nothing else. */
export default function ProjectorPage() {
  const study_id = useParams()["*"] ?? "";
  const key = useLocation().hash.slice(1);
  const query = api.useQuery(
    "get",
    "/api/v1/projector/{study_id}",
    { params: { path: { study_id }, header: { "x-projector-key": key } } },
    { refetchInterval: 500, refetchIntervalInBackground: true },
  );
  useServerTime(query.data?.now);
  if (!query.data && !query.error) return <Waiting />;
  return (
    <InLanguage language={query.data?.language}>
      <Screen query={query} />
    </InLanguage>
  );
}

function Screen({ query }: { query: UseQueryResult<Projection, unknown> }) {
  return (
    <main className={classes.screen}>
      <Loaded query={query}>
        {(projection) => (
          <>
            <title>{projection.name}</title>
            <Group component="header" className={classes.header} wrap="nowrap">
              <Logo size={36} wordmark={false} />
              <Title order={1} fz="1.4em" flex={1} lineClamp={1}>
                {projection.name}
              </Title>
              <Text role="status" inherit c="var(--mantine-color-error)">
                {!!query.error && t("Reconnecting…")}
              </Text>
              <SchemeToggle />
            </Group>
            {projection.current.length || projection.finished.length ? (
              <>
                <MarketsPanel {...projection} />
                <SidePanel {...projection} />
              </>
            ) : (
              <Lobby {...projection} />
            )}
          </>
        )}
      </Loaded>
    </main>
  );
}
