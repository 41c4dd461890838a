import { Card, Group } from "@mantine/core";
import { useEffect } from "react";
import { useParams } from "react-router";
import { api, isRefusal } from "../../api/client";
import type { MyItem } from "../../api/schema";
import { credits } from "../../shared/format";
import { Item } from "../../shared/Item";
import { ErrorState, Loading } from "../../shared/states";
import { StageLabel } from "../markets/standing";
import { mine, useBoard, useConnection, useMarket, useProfile } from "../session";
import { Page } from "../shell/Page";
import { Action } from "./Action";
import { Details } from "./Details";
import { Facts } from "./Facts";
import { Heading } from "./Heading";
import { MarketLayout } from "./MarketLayout";
import { TapeChart } from "./TapeChart";

export function MarketPage() {
  const { marketId = "" } = useParams();
  const request = mine(useProfile(), { market_id: marketId });
  const item = api.useQuery("get", "/api/v1/me/{participant_id}/markets/{market_id}", request);
  const known = useBoard((board) => board.markets.has(marketId));
  if (item.error && (isRefusal(item.error) || !item.data)) {
    return (
      <Page narrow title="This market cannot be shown">
        <ErrorState error={item.error} onRetry={item.refetch} />
      </Page>
    );
  }
  if (!item.data || !known) return <Loading />;
  const { picture_id, description, links, features } = item.data;
  return (
    <MarketLayout
      key={marketId}
      heading={<LiveHeading item={item.data} />}
      item={
        <>
          {(picture_id || description || links.length > 0) && <Item {...item.data} />}
          {!!features?.length && <Facts features={features} />}
        </>
      }
      action={<Action id={marketId} />}
      detail={
        <>
          <LiveChart id={marketId} />
          <Details id={marketId} />
        </>
      }
    />
  );
}

function LiveHeading({ item }: { item: MyItem }) {
  const market = useMarket(item.id);
  if (!market) return null;
  return (
    <Heading question={item.question} price={market.price}>
      <Group gap="md" style={{ rowGap: 0 }}>
        <StageLabel market={market} />
        <span>Your stake: {credits(market.holding.stake_micros)} credits</span>
      </Group>
    </Heading>
  );
}

function LiveChart({ id }: { id: string }) {
  const connection = useConnection();
  const market = useMarket(id);
  const tape = useBoard((board) => (board.tape?.marketId === id ? board.tape : undefined));
  const online = useBoard((board) => board.link === "online");
  const shown = market?.price != null;
  // Where trades are hidden, the feed leaves out one's own too, and only a fresh history has them.
  const unfedOrders = useProfile().shows.trades ? 0 : market?.holding.orders;
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above
  useEffect(() => {
    if (!online || !shown) return;
    let retry: number;
    const watch = () =>
      connection.watch(id).catch(() => {
        retry = window.setTimeout(watch, 2000);
      });
    watch();
    return () => clearTimeout(retry);
  }, [connection, id, online, shown, unfedOrders]);

  if (!market || !shown) return null;
  return (
    <Card component="section" aria-label="Price chart" padding="md">
      {tape ? <TapeChart market={market} tape={tape} /> : <Loading />}
    </Card>
  );
}
