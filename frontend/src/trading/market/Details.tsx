import { Card, Stack, Tabs } from "@mantine/core";
import { useState } from "react";
import { api } from "../../api/client";
import type { SourceTrader } from "../../api/schema";
import { BotReasons } from "../../shared/BotReasons";
import { t } from "../../shared/language";
import { SourceViews } from "../../shared/SourceViews";
import { Empty, Loaded } from "../../shared/states";
import { mine, useLive, useProfile } from "../session";
import { Rationales } from "./Rationales";
import { RecentTrades } from "./RecentTrades";

/** The rest of what the study lets a participant see. Whatever would hint at a hidden price is left out. */
export function Details({ id, sources }: { id: string; sources: SourceTrader[] }) {
  const { shows, has_bots } = useProfile();
  const priced = useLive((live) => live.markets.get(id)?.price != null);
  const waiting = useLive((live) => !!live.markets.get(id)?.needs_forecast);
  const tabs = [
    priced && {
      key: "trades",
      label: shows.trades ? t("Trades") : t("Your trades"),
      content: <RecentTrades id={id} sources={sources} />,
    },
    !waiting &&
      (has_bots || sources.length > 0) &&
      shows.explanation &&
      shows.price && {
        key: "bots",
        label: t("Bots’ view"),
        content: <BotsView id={id} canChange={sources.length > 0} />,
      },
    !waiting && shows.rationales && { key: "reasons", label: t("Reasons"), content: <Rationales id={id} /> },
  ].filter((tab) => !!tab);
  const [chosen, choose] = useState<string | null>(null);
  const shown = tabs.find(({ key }) => key === chosen) ?? tabs[0];
  if (!shown) return null;
  return (
    <Card pt="xs">
      <Tabs value={shown.key} onChange={choose} keepMounted={false}>
        <Tabs.List mb="sm">
          {tabs.map(({ key, label }) => (
            <Tabs.Tab key={key} value={key} px={{ base: "xs", sm: "md" }}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ key, content }) => (
          <Tabs.Panel key={key} value={key}>
            {content}
          </Tabs.Panel>
        ))}
      </Tabs>
    </Card>
  );
}

function BotsView({ id, canChange }: { id: string; canChange: boolean }) {
  const request = mine(useProfile(), { market_id: id });
  const options = useLive((live) => live.markets.get(id)?.options);
  const range = useLive((live) => live.markets.get(id)?.range);
  const view = api.useQuery("get", "/api/v1/me/{participant_id}/markets/{market_id}/explanation", request, {
    staleTime: canChange ? 0 : "static",
  });
  return (
    <Loaded query={view}>
      {({ explanation, sources }) =>
        explanation || sources.length ? (
          <Stack gap="lg">
            <SourceViews sources={sources} asked={{ options, range }} />
            {explanation && <BotReasons explanation={explanation} />}
          </Stack>
        ) : (
          <Empty title={t("The bots have no view of this one")} />
        )
      }
    </Loaded>
  );
}
