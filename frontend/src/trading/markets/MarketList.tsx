import { Button, Card, Group, Text, Title } from "@mantine/core";
import { IconHourglass } from "@tabler/icons-react";
import { useDeferredValue } from "react";
import type { MyMarket, MyMarkets } from "../../api/schema";
import { Countdown } from "../../shared/Countdown";
import { dateTime } from "../../shared/format";
import { plural, rich, sentences, t } from "../../shared/language";
import { Empty } from "../../shared/states";
import { useProfile } from "../session";
import { MarketCard } from "./MarketCard";
import classes from "./markets.module.css";
import { isOver } from "./status";
import { PAGE_SIZE } from "./useMarketList";

const NONE: MyMarket[] = [];

type Props = { list: MyMarkets; page: number; onPage(page: number): void };

export function MarketList({ list, page, onPage }: Props) {
  // Deferred, so that a long list is drawn in slices between clicks.
  const markets = useDeferredValue(list.markets, NONE);
  if (!list.opened) return <NothingYet next={list.next_opens_at} />;
  if (!list.total) return <Empty title={t("No question has those words")} />;
  const live = (kind: MyMarket["news"]) =>
    markets.filter(({ status, news }) => !isOver(status) && news === kind);
  const hasNews = markets.some(({ news }) => news);
  const past = markets.filter(({ status }) => isOver(status));
  const pages = Math.ceil(list.total / PAGE_SIZE);
  return (
    <>
      <Cards label={t("Changed since you answered")} markets={live("changed")} titled />
      <Cards label={t("Closing soon")} markets={live("closing")} titled />
      <Cards label={t("New since your last visit")} markets={live("new")} titled />
      <Cards label={t("Open markets")} markets={live(null)} titled={hasNews} />
      {list.upcoming > 0 && (
        <Text size="sm" c="dimmed">
          {sentences(
            plural(
              list.upcoming,
              "{count} more market will open later.",
              "{count} more markets will open later.",
            ),
            list.next_opens_at && t("The next opens on {date}.", { date: dateTime(list.next_opens_at) }),
          )}
        </Text>
      )}
      {past.length > 0 && (
        <Title order={2} mt="sm">
          {t("Closed")}
        </Title>
      )}
      <Cards label={t("Closed markets")} markets={past} />
      {pages > 1 && (
        <Group justify="center">
          <Button variant="default" disabled={page === 0} onClick={() => onPage(page - 1)}>
            {t("Previous")}
          </Button>
          <Text size="sm">{t("{page} of {pages}", { page: page + 1, pages })}</Text>
          <Button variant="default" disabled={page + 1 >= pages} onClick={() => onPage(page + 1)}>
            {t("Next")}
          </Button>
        </Group>
      )}
    </>
  );
}

function Cards({ label, markets, titled }: { label: string; markets: MyMarket[]; titled?: boolean }) {
  const { id } = useProfile();
  if (!markets.length) return null;
  return (
    <>
      {titled && (
        <Title order={2} mt="sm">
          {label}
        </Title>
      )}
      <ul className={classes.grid} aria-label={label}>
        {markets.map((item) => (
          <MarketCard key={item.id} item={item} me={id} />
        ))}
      </ul>
    </>
  );
}

function NothingYet({ next }: { next: string | null }) {
  const { status, opens_at } = useProfile().study;
  const start = next ?? (status === "scheduled" && opens_at);
  return (
    <Card>
      {status === "closed" ? (
        <Empty title={t("This study has closed")} />
      ) : (
        <Empty title={t("No market is open yet")} icon={<IconHourglass />}>
          {start &&
            rich("Trading starts in {time}, on {date}.", {
              time: <Countdown until={start} />,
              date: dateTime(start),
            })}{" "}
          {t("Markets appear here by themselves as they open.")}
        </Empty>
      )}
    </Card>
  );
}
