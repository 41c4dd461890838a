import { Group, Text, Title } from "@mantine/core";
import { useEffect } from "react";
import { useLocation, useParams } from "react-router";
import { api } from "../../api/client";
import type { Projection } from "../../api/schema";
import { Countdown } from "../../shared/Countdown";
import { setServerTime } from "../../shared/clock";
import { count, signedCredits } from "../../shared/format";
import { Logo } from "../../shared/Logo";
import { SchemeToggle } from "../../shared/SchemeToggle";
import { Loaded } from "../../shared/states";
import { QrCode } from "../parts/QrCode";
import { MarketTile } from "./MarketTile";
import classes from "./ProjectorPage.module.css";

const MAX_TILES = 6;
const MAX_PLACES = 5;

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
  const now = query.data?.now;
  useEffect(() => {
    if (now) setServerTime(Date.parse(now));
  }, [now]);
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
                {query.error && "Reconnecting…"}
              </Text>
              <SchemeToggle />
            </Group>
            <Stage projection={projection} />
            <Side projection={projection} />
          </>
        )}
      </Loaded>
    </main>
  );
}

/** The open markets, with the latest answer under them; between rounds and at the end, the answers alone. */
function Stage({ projection: { current, finished, status, opens_at } }: { projection: Projection }) {
  const shown = (current.length ? current : finished).slice(0, MAX_TILES);
  const reveal = current.length > 0 && finished.find(({ outcome }) => outcome);
  if (!shown.length) {
    return (
      <div className={classes.waiting}>
        {status === "scheduled" && opens_at ? (
          <span>
            Opens in <Countdown until={opens_at} />
          </span>
        ) : (
          "The markets open soon"
        )}
      </div>
    );
  }
  return (
    <div className={classes.stage}>
      <div className={classes.tiles} data-count={shown.length}>
        {shown.map((market) => (
          <MarketTile key={market.id} market={market} />
        ))}
      </div>
      {reveal && (
        <p className={classes.reveal}>
          <b data-outcome={reveal.outcome}>{reveal.outcome}</b> {reveal.question}
        </p>
      )}
    </div>
  );
}

function Side({ projection: { open_link, status, joined, leaderboard } }: { projection: Projection }) {
  const places = leaderboard?.places.filter(({ markets }) => markets).slice(0, MAX_PLACES) ?? [];
  return (
    <div className={classes.side}>
      <section className={classes.join}>
        {open_link && status !== "closed" && (
          <>
            <h2>Scan to join</h2>
            <QrCode link={open_link} size={places.length ? "9em" : "15em"} />
            <span>{open_link.replace(/^https?:\/\//, "")}</span>
          </>
        )}
        <b>{count(joined)} joined</b>
      </section>
      {places.length > 0 && (
        <section>
          <h2>Leaderboard</h2>
          <ol>
            {places.map(({ rank, pseudonym, profit_micros }) => (
              <li key={pseudonym}>
                <span>{rank}</span>
                <span>{pseudonym}</span>
                <b>{signedCredits(profit_micros)}</b>
              </li>
            ))}
          </ol>
        </section>
      )}
    </div>
  );
}
