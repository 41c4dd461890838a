import { Box, Button, Group, NativeSelect } from "@mantine/core";
import { IconChartLine } from "@tabler/icons-react";
import { keepPreviousData } from "@tanstack/react-query";
import { Link } from "react-router";
import { api } from "../../api/client";
import type { MarketRow, StudyDetail } from "../../api/schema";
import { Countdown } from "../../shared/Countdown";
import { count, dateTime } from "../../shared/format";
import { forecastOf, priceOf } from "../../shared/kinds/words";
import { Empty, Loaded } from "../../shared/states";
import { ActionButton, ActionMenu } from "../parts/actions/actions";
import { Notes } from "../parts/display/Notes";
import { dotted, sentenceCase } from "../parts/display/words";
import { openDialog } from "../parts/forms/Form";
import { Section } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { PAGE_SIZE, Pager, SearchBox, useListQuery } from "../parts/tables/paging";
import { ArmFilter } from "../studies/ArmFilter";
import { hasOpened, LIVE_MS, queryStudy, useStudy } from "../studies/study";
import { correcting } from "./correcting";
import { MarketStatus } from "./MarketStatus";
import { OutcomesFile } from "./OutcomesFile";
import { closing, removing, resolveKnown, resolving } from "./resolving";
import { ViewCell } from "./ViewCell";

type Filters = { q: string; status: MarketRow["status"]; arm: string };

function nextStep({ participants, open_link, prolific_link }: StudyDetail): string {
  if (open_link)
    return "Show the link under People, or its QR code on the projector page under Monitor. Open the markets when you are ready.";
  return participants || prolific_link
    ? "People who come now wait for you. Open the markets when you are ready."
    : "Next, go to People to make links. Then open the markets.";
}

function plannedDates({ planned_open_at, planned_close_at }: MarketRow): string {
  return dotted(
    planned_open_at && `Opens ${dateTime(planned_open_at)}`,
    planned_close_at && `Closes ${dateTime(planned_close_at)}`,
  );
}

export function MarketsTab() {
  const study = useStudy();
  // In a long study, finished markets would push the open ones off the first page.
  const { open, closed, resolved } = study.market_counts;
  const buried = open > 0 && open + closed + resolved > PAGE_SIZE && closed + resolved > 0;
  const list = useListQuery<Filters>(PAGE_SIZE, { status: buried ? "open" : undefined });
  const page = api.useQuery("get", "/api/v1/studies/{study_id}/markets", queryStudy(study.id, list.query), {
    placeholderData: keepPreviousData,
    refetchInterval: LIVE_MS,
  });
  const statuses = Object.entries(study.market_counts).filter(
    ([status, n]) => n || status === list.query.status,
  );

  const fromFile = {
    label: "Resolve from a file",
    run: () => openDialog("Resolve from a file", <OutcomesFile studyId={study.id} />, { size: "lg" }),
  };
  return (
    <Section
      title="Markets"
      hint="The forecast is the study's best estimate. The price is what traders deal at."
      actions={
        <>
          {study.status !== "closed" && (
            <Button component={Link} to="items" variant="default">
              Add items
            </Button>
          )}
          {hasOpened(study) && <ActionButton action={fromFile} />}
          {study.awaiting_known_label > 0 && <ActionButton action={resolveKnown(study)} variant="filled" />}
        </>
      }
    >
      <Notes notes={[study.status === "draft" && study.markets > 0 && nextStep(study)]} />
      {study.markets > 5 && (
        <Group gap="xs">
          <SearchBox label="Search the questions" onSearch={(q) => list.filter({ q })} />
          <NativeSelect
            aria-label="Status"
            value={list.query.status ?? ""}
            data={[
              { value: "", label: "Any status" },
              ...statuses.map(([value, n]) => ({ value, label: `${sentenceCase(value)} (${count(n)})` })),
            ]}
            onChange={(event) =>
              list.filter({ status: (event.target.value || undefined) as Filters["status"] })
            }
          />
          <ArmFilter onChange={(arm) => list.filter({ arm })} />
        </Group>
      )}
      <Loaded query={page}>
        {({ total, markets }) => (
          <>
            <DataTable
              label="Markets"
              rows={markets}
              rowKey={({ id }) => id}
              empty={
                <Empty
                  title={study.markets ? "No market matches" : "No markets yet"}
                  icon={<IconChartLine />}
                >
                  {!study.markets && "Add items from a table, or type your own questions."}
                </Empty>
              }
              columns={[
                {
                  header: "Question",
                  kind: "main",
                  cell: (market) => (
                    <>
                      <NameCell
                        name={market.question}
                        to={`/admin/markets/${market.id}`}
                        note={dotted(
                          study.design.arms.length > 1 && market.arm,
                          !market.planned_open_at &&
                            study.design.items_per_round &&
                            `Round ${market.round + 1}`,
                          market.status === "pending" && plannedDates(market),
                          market.closed_while_down && "Closed while the server was down",
                        )}
                      />
                      <Box hiddenFrom="xs" mt={2}>
                        <MarketStatus market={market} />
                      </Box>
                    </>
                  ),
                },
                { header: "Status", from: "xs", cell: (market) => <MarketStatus market={market} /> },
                open > 0 && {
                  header: "Time left",
                  kind: "number",
                  from: "md",
                  cell: ({ status, closes_at }) =>
                    status === "open" && closes_at && <Countdown until={closes_at} />,
                },
                { header: "People", kind: "number", from: "sm", cell: ({ traders }) => count(traders) },
                { header: "Trades", kind: "number", from: "md", cell: ({ trades }) => count(trades) },
                {
                  header: "Opening",
                  kind: "number",
                  from: "lg",
                  cell: (market) => (
                    <ViewCell asked={market} view={market.opening_prices ?? market.opening_price} />
                  ),
                },
                {
                  header: "Price",
                  kind: "number",
                  from: "sm",
                  cell: (market) => (
                    <ViewCell
                      asked={market}
                      view={market.status !== "pending" && market.scored ? priceOf(market) : null}
                    />
                  ),
                },
                {
                  header: "Forecast",
                  kind: "number",
                  cell: (market) => <ViewCell asked={market} view={forecastOf(market)} main />,
                },
                {
                  header: "Actions",
                  kind: "control",
                  cell: (market) => (
                    <ActionMenu
                      inRow
                      label={`Actions for ${market.question}`}
                      actions={[
                        correcting(study, market),
                        closing(market),
                        ...resolving(study, market),
                        removing(study, market),
                      ]}
                    />
                  ),
                },
              ]}
            />
            <Pager {...list} total={total} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
