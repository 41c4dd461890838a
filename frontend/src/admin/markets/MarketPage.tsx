import { Card, Stack, Text } from "@mantine/core";
import { useParams } from "react-router";
import { api } from "../../api/client";
import type { MarketDetail, StudyDetail } from "../../api/schema";
import { Replay } from "../../replay/Replay";
import { Countdown } from "../../shared/Countdown";
import { count, dateTime } from "../../shared/format";
import { Features, Item } from "../../shared/Item";
import ItemChanges from "../../shared/ItemChanges";
import { figure, forecastOf, priceOf, viewInWords, withUnit } from "../../shared/kinds/words";
import { Markdown } from "../../shared/Markdown";
import { Loaded } from "../../shared/states";
import { presetRules, useDefaults, useModel } from "../design/editing";
import { setRules } from "../design/RulesFields";
import { ActionButton } from "../parts/actions/actions";
import { Notes } from "../parts/display/Notes";
import { Stats } from "../parts/display/Stats";
import { dotted } from "../parts/display/words";
import { Page, Section } from "../parts/layout/Page";
import { LIVE_MS, useLiveStudy } from "../studies/study";
import { correcting } from "./correcting";
import { MarketStatus } from "./MarketStatus";
import { resolving } from "./resolving";
import { Spread } from "./Spread";
import { viewStat } from "./ViewCell";
import { Why } from "./Why";

export function MarketPage() {
  const { id = "" } = useParams();
  const query = api.useQuery(
    "get",
    "/api/v1/markets/{market_id}/item",
    { params: { path: { market_id: id } } },
    { refetchInterval: LIVE_MS },
  );
  return <Loaded query={query}>{(market) => <InStudy key={id} market={market} />}</Loaded>;
}

function InStudy({ market }: { market: MarketDetail }) {
  return (
    <Loaded query={useLiveStudy(market.study_id)}>
      {(study) => <Market study={study} market={market} />}
    </Loaded>
  );
}

function Market({ study, market }: { study: StudyDetail; market: MarketDetail }) {
  const { design } = study;
  const { options, range } = market;
  const defaults = useDefaults(design.preset).data;
  const arm = design.arms.find(({ name }) => name === market.arm);
  const rules = {
    ...(defaults && presetRules(defaults)),
    ...setRules(design.rules),
    ...setRules(arm?.rules ?? {}),
  };
  const model = useModel(market.model_id);
  const opened = market.opens_at !== null && market.status !== "pending";
  const missed =
    !opened &&
    market.status === "void" &&
    !!market.planned_close_at &&
    Date.parse(market.planned_close_at) < Date.parse(study.now);
  const opensAt = market.opens_at ?? market.planned_open_at;
  const closesAt = market.closes_at ?? market.planned_close_at;
  const trading = market.status === "open" || market.status === "paused";
  const opening = market.opening_prices ?? market.opening_price;
  const openedAt = opening === null ? "" : `Opened at ${viewInWords(market, opening)}`;
  return (
    <Page
      title={market.question}
      back={{ to: `/admin/studies/${study.id}`, label: study.name }}
      badge={<MarketStatus market={market} />}
      lead={design.arms.length > 1 && `In the arm “${market.arm}”`}
      actions={[correcting(study, market), ...resolving(study, market)].map(
        (action) => action && <ActionButton key={action.label} action={action} />,
      )}
    >
      <Notes
        color="yellow"
        notes={[
          missed &&
            "Its closing date passed before it could open. To ask it after all, give it new dates and undo the voiding.",
          market.closed_while_down &&
            opened &&
            "The server was down when this market's time ran out, so people had less time.",
        ]}
      />
      {opened && (
        <Card>
          <Stack>
            <Stats
              stats={[
                viewStat(
                  "Forecast",
                  market,
                  forecastOf(market),
                  trading ? "As of now, for admins only" : "At the close",
                ),
                market.scored
                  ? viewStat("Price", market, priceOf(market), openedAt)
                  : { label: "Price", value: "Unscored", note: openedAt },
                { label: "Traders", value: count(market.traders) },
                { label: "Orders", value: count(market.orders) },
                market.status === "open" &&
                  !!market.closes_at && {
                    label: "Time left",
                    value: <Countdown until={market.closes_at} />,
                    note: dateTime(market.closes_at),
                  },
              ]}
            />
            <Spread market={market} />
          </Stack>
        </Card>
      )}
      {opened && <Why marketId={market.id} />}
      {opened && <Replay market={market} rules={rules} />}
      <Section title="Item" hint={dotted(`Id: ${market.item_id}`, model && `Bots: ${model.name}`)}>
        {(market.picture_id || market.description || market.links.length > 0) && <Item {...market} />}
        {market.criteria && (
          <div>
            <Text size="xs" c="dimmed">
              Resolution criteria
            </Text>
            <Markdown html={market.criteria_html} small />
          </div>
        )}
        {market.changes.length > 0 && <ItemChanges changes={market.changes} />}
        {(opensAt || closesAt) && (
          <Text size="sm">
            {dotted(opensAt && `From ${dateTime(opensAt)}`, closesAt && `Until ${dateTime(closesAt)}`)}
          </Text>
        )}
        {!opened && options && <Text size="sm">The options are: {options.join(" · ")}</Text>}
        {range && (
          <Text size="sm">
            A number from {figure(range.min)} to {withUnit(range, figure(range.max))}
            {range.log && ", on a logarithmic scale"}.
          </Text>
        )}
        <Features features={market.features} />
      </Section>
    </Page>
  );
}
