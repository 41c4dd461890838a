import { Text } from "@mantine/core";
import { useThrottledValue } from "@mantine/hooks";
import { useEffect, useMemo, useState } from "react";
import type { Rules } from "../admin/design/types";
import { ActionButton } from "../admin/parts/actions/actions";
import { Notes } from "../admin/parts/display/Notes";
import { Section } from "../admin/parts/layout/Page";
import { api, client, result } from "../api/client";
import type { MarketDetail, ReplayRequest, ReplayResult } from "../api/schema";
import { count, percent } from "../shared/format";
import { viewInWords } from "../shared/kinds/words";
import { Loaded } from "../shared/states";
import { Effect } from "./Effect";
import { overlayLines, stepsOf } from "./lines";
import { Scrubber } from "./Scrubber";
import { WhatIf } from "./WhatIf";

type Props = { market: MarketDetail; rules: Partial<Rules> };

/** A market's recorded path, with what the engine gives under other conditions laid over it. */
export function Replay({ market, rules }: Props) {
  const which = { params: { path: { market_id: market.id } } };
  const query = api.useQuery("get", "/api/v1/markets/{market_id}/path", which);
  const { refetch } = query;
  const trades = useThrottledValue(market.trades, 2000);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the path is read again only when the market has moved
  useEffect(() => void refetch({ cancelRefetch: false }), [trades, market.status, refetch]);

  const [checked, setChecked] = useState<ReplayResult>();
  const [changed, setChanged] = useState<{ label: string; replay: ReplayResult }>();
  const replay = (body: ReplayRequest) =>
    result(client.POST("/api/v1/markets/{market_id}/replay", { ...which, body }));
  const steps = useMemo(() => (query.data ? stepsOf(query.data) : []), [query.data]);
  const overlays = useMemo(
    () =>
      changed?.replay.overlay
        ? overlayLines(changed.label, changed.replay.overlay, changed.replay.range)
        : [],
    [changed],
  );
  return (
    <Loaded query={query}>
      {(path) => (
        <>
          <Section
            title="Replay"
            actions={
              <ActionButton
                action={{ label: "Check against the engine", run: () => replay({}).then(setChecked) }}
              />
            }
          >
            {checked && <Notes color={checked.matches_record ? "yes" : "red"} notes={[verdict(checked)]} />}
            <Scrubber
              steps={steps}
              openingPrice={path.opening_price}
              asked={path}
              lines={path.lines}
              followed={changed?.replay.overlay?.option}
              seconds={path.end_seconds}
              startMs={path.started_at ? Date.parse(path.started_at) : undefined}
              overlays={overlays}
            />
            {path.trades > steps.length && (
              <Text size="xs" c="dimmed">
                This shows {count(steps.length)} of {count(path.trades, path.lines ? "move" : "trade")}. The
                export has them all.
              </Text>
            )}
          </Section>
          <Section
            title="What if"
            hint={
              changed?.replay.overlay?.note ??
              "People's recorded orders are held fixed: this shows how the price would have answered them, not what they would have done instead."
            }
          >
            {changed?.replay.overlay && (
              <Effect label={changed.label} overlay={changed.replay.overlay} range={path.range} />
            )}
            <WhatIf
              asked={path}
              people={path.people}
              rules={rules}
              knowsTruth={market.has_known_label || market.status === "resolved"}
              onRun={async (label, request) => setChanged({ label, replay: await replay(request) })}
            />
          </Section>
        </>
      )}
    </Loaded>
  );
}

function verdict(replay: ReplayResult): string {
  const { matches_record, first_difference } = replay;
  const ending = (price: number, prices?: number[] | null) =>
    prices ? viewInWords(replay, prices) : percent(price, 1);
  const again = ending(replay.final_price, replay.final_prices);
  const recorded = ending(replay.recorded_price, replay.recorded_prices);
  return matches_record
    ? `The engine ran this market again and made the same trades, ending at ${again}.`
    : `The engine departs from the record at event ${first_difference}, ending at ${again} and not ${recorded}. A replay is exact only on the engine version and platform that ran the market.`;
}
