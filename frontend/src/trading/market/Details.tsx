import { Card, Tabs } from "@mantine/core";
import { useState } from "react";
import { api } from "../../api/client";
import type { MyItem } from "../../api/schema";
import { BotReasons } from "../../shared/BotReasons";
import { Features } from "../../shared/Item";
import { Empty, Loaded } from "../../shared/states";
import { mine, useBoard, useProfile } from "../session";
import { Rationales } from "./Rationales";
import { RecentTrades } from "./RecentTrades";

/** The rest of what the study lets a participant see. Whatever would hint at a hidden price is left out. */
export function Details({ item }: { item: MyItem }) {
  const { shows, has_bots } = useProfile();
  const priced = useBoard((board) => board.markets.get(item.id)?.price != null);
  const waiting = useBoard((board) => !!board.markets.get(item.id)?.needs_forecast);
  const tabs = [
    item.features?.length && { label: "Facts", content: <Features features={item.features} /> },
    priced && { label: shows.trades ? "Trades" : "Your trades", content: <RecentTrades id={item.id} /> },
    !waiting && has_bots && shows.explanation && { label: "Bots’ view", content: <BotsView id={item.id} /> },
    !waiting && shows.rationales && { label: "Reasons", content: <Rationales id={item.id} /> },
  ].filter((tab) => !!tab);
  const [chosen, choose] = useState<string | null>(null);
  const shown = tabs.find(({ label }) => label === chosen) ?? tabs[0];
  if (!shown) return null;
  return (
    <Card pt="xs">
      <Tabs value={shown.label} onChange={choose} keepMounted={false}>
        <Tabs.List mb="sm">
          {tabs.map(({ label }) => (
            <Tabs.Tab key={label} value={label} px={{ base: 8, sm: "md" }}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ label, content }) => (
          <Tabs.Panel key={label} value={label}>
            {content}
          </Tabs.Panel>
        ))}
      </Tabs>
    </Card>
  );
}

function BotsView({ id }: { id: string }) {
  const request = mine(useProfile(), { market_id: id });
  const view = api.useQuery("get", "/api/v1/me/{participant_id}/markets/{market_id}/explanation", request);
  return (
    <Loaded query={view}>
      {({ explanation }) =>
        explanation ? (
          <BotReasons explanation={explanation} />
        ) : (
          <Empty title="The bots have no view of this one" />
        )
      }
    </Loaded>
  );
}
