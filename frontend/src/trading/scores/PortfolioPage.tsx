import { Card, SimpleGrid, Text } from "@mantine/core";
import { IconBriefcase } from "@tabler/icons-react";
import { api } from "../../api/client";
import type { Portfolio } from "../../api/schema";
import { score, signedCredits } from "../../shared/format";
import { forecastOf, priceOf, viewInWords } from "../../shared/kinds/words";
import { t } from "../../shared/language";
import { Empty, Loaded } from "../../shared/states";
import { sharesHeld } from "../market/Position";
import { StatusLabel } from "../markets/status";
import { mine, useMarket, useProfile } from "../session";
import { Page } from "../shell/Page";
import { MarketRows } from "./MarketRows";

export default function PortfolioPage() {
  const request = mine(useProfile());
  const portfolio = api.useQuery("get", "/api/v1/me/{participant_id}/portfolio", request, {
    refetchInterval: 5000,
  });
  return (
    <Page narrow title={t("Portfolio")} lead={t("Gains and losses, in credits.")}>
      <Loaded query={portfolio}>
        {(portfolio) =>
          portfolio.holdings.length ? (
            <Holdings portfolio={portfolio} />
          ) : (
            <Card>
              <Empty title={t("You have not traded yet")} icon={<IconBriefcase />}>
                {t("Open a market and say how likely you think it is.")}
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

function Forecast({ id }: { id: string }) {
  const market = useMarket(id);
  return (
    market?.forecast != null && (
      <span>{t("Forecast {view}", { view: viewInWords(market, forecastOf(market)) })}</span>
    )
  );
}

function Holdings({ portfolio }: { portfolio: Portfolio }) {
  const { allowed } = useProfile();
  const rows = portfolio.holdings.map((line) => ({
    ...line,
    stage: (
      <>
        <StatusLabel market={line} />
        <Forecast id={line.market_id} />
      </>
    ),
    facts: [
      line.price !== null && t("Price {view}", { view: viewInWords(line, priceOf(line)) }),
      (line.shares ?? line.yes_shares) !== null &&
        sharesHeld(line, line.shares ?? [line.no_shares, line.yes_shares]),
    ],
    figure: signedCredits(line.profit_micros),
  }));
  const unsettled = rows.filter(({ outcome }) => outcome === null);
  const unknown = unsettled.some(({ profit_micros }) => profit_micros === null);
  const paper = unsettled.reduce((sum, { profit_micros }) => sum + (profit_micros ?? 0), 0);
  const totals = Object.entries({
    [t("Settled")]: signedCredits(portfolio.settled_profit_micros),
    [t("Unsettled")]: signedCredits(unknown ? null : paper),
    ...(allowed.reputation && { [t("Reputation")]: score(portfolio.reputation, 2) }),
  });
  return (
    <>
      <Card>
        <SimpleGrid component="dl" cols={totals.length} spacing="xs" m={0}>
          {totals.map(([label, figure]) => (
            <div key={label}>
              <Text component="dt" size="xs" c="dimmed">
                {label}
              </Text>
              <Text component="dd" fz={{ base: 20, sm: 26 }} fw={650}>
                {figure}
              </Text>
            </div>
          ))}
        </SimpleGrid>
      </Card>
      <MarketRows title={t("Unsettled, if sold at once")} rows={unsettled} />
      <MarketRows title={t("Settled")} rows={rows.filter(({ outcome }) => outcome !== null)} />
    </>
  );
}
