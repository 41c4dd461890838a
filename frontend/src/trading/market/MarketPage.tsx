import { Card, Group } from "@mantine/core";
import { useEffect } from "react";
import { useParams } from "react-router";
import { api, isRefusal } from "../../api/client";
import type { MyItem } from "../../api/schema";
import { credits } from "../../shared/format";
import { Item } from "../../shared/Item";
import { priceOf, viewInWords } from "../../shared/kinds/words";
import { t } from "../../shared/language";
import { ErrorState, Loading } from "../../shared/states";
import { hasTraded, isOver, StatusLabel } from "../markets/status";
import { mine, useConnection, useLive, useMarket, useProfile } from "../session";
import { Page } from "../shell/Page";
import { Details } from "./Details";
import { Facts } from "./Facts";
import { Heading } from "./Heading";
import { HistoryChart } from "./HistoryChart";
import { MarketLayout } from "./MarketLayout";
import { Terms } from "./Terms";
import { TradePanel } from "./TradePanel";

export function MarketPage() {
  const { marketId = "" } = useParams();
  const request = mine(useProfile(), { market_id: marketId });
  const item = api.useQuery("get", "/api/v1/me/{participant_id}/markets/{market_id}", request);
  const known = !!useMarket(marketId);
  if (item.error && (isRefusal(item.error) || !item.data)) {
    return (
      <Page narrow title={t("This market cannot be shown")}>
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
          <Terms {...item.data} />
          {!!features?.length && <Facts features={features} />}
        </>
      }
      action={<TradePanel id={marketId} />}
      detail={
        <>
          <LiveChart id={marketId} />
          <Details id={marketId} sources={item.data.sources} />
        </>
      }
    />
  );
}

function LiveHeading({ item }: { item: MyItem }) {
  const market = useMarket(item.id);
  if (!market) return null;
  const { forecast, status, holding } = market;
  // A stake is fixed by the first trade. Until then it follows one's reputation, so a past market never had it.
  const staked = !isOver(status) || hasTraded(holding);
  return (
    <Heading question={item.question} market={market}>
      <Group gap="md" style={{ rowGap: 0 }}>
        <StatusLabel market={market} />
        {forecast !== null && (
          <span>{t("Closing price: {view}", { view: viewInWords(market, priceOf(market)) })}</span>
        )}
        {staked && (
          <span>{t("Your stake: {amount} credits", { amount: credits(holding.stake_micros) })}</span>
        )}
      </Group>
    </Heading>
  );
}

function LiveChart({ id }: { id: string }) {
  const connection = useConnection();
  const market = useMarket(id);
  const history = useLive((live) => (live.history?.marketId === id ? live.history : undefined));
  const online = useLive((live) => live.connection === "online");
  const shown = market?.price != null;
  // Where trades are hidden, the feed leaves out one's own too, and only a fresh history has them.
  const unfedOrders = useProfile().shows.trades ? 0 : market?.holding.orders;
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above
  useEffect(() => {
    if (!online || !shown) return;
    // A retry that outlived this page would take the one history away from the next.
    let left = false;
    function watch() {
      if (!left) connection.watch(id).catch(() => setTimeout(watch, 2000));
    }
    watch();
    return () => {
      left = true;
    };
  }, [connection, id, online, shown, unfedOrders]);

  if (!market || !shown) return null;
  return (
    <Card component="section" aria-label={t("Price chart")} padding="md">
      {history ? <HistoryChart market={market} history={history} /> : <Loading />}
    </Card>
  );
}
