import { Card, Progress, SimpleGrid, Text } from "@mantine/core";
import { IconChartLine, IconFlask, IconGridDots, IconHistory, IconUsersPlus } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { StatusBadge } from "../admin/parts/display/StatusBadge";
import { isUnderWay } from "../admin/parts/jobs";
import { Page, Section } from "../admin/parts/layout/Page";
import { DataTable, NameCell } from "../admin/parts/tables/DataTable";
import { Pager, useListQuery } from "../admin/parts/tables/paging";
import { client } from "../api/client";
import type { SimulationRow } from "../api/schema";
import { dateTime } from "../shared/format";
import { Empty, ErrorState, Loaded } from "../shared/states";
import classes from "./LabPage.module.css";
import { KINDS, type Kind, LAB } from "./words";

const ICONS = { sweep: IconGridDots, ablation: IconUsersPlus, backtest: IconHistory, market: IconChartLine };

export function LabPage() {
  const list = useListQuery();
  const simulations = useQuery({
    queryKey: ["simulations", list.query],
    async queryFn() {
      const { data = [], response } = await client.GET("/api/v1/simulations", {
        params: { query: list.query },
      });
      return { rows: data, total: Number(response.headers.get("X-Total-Count")) };
    },
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => !!state.data?.rows.some(isUnderWay) && 1000,
  });
  return (
    <Page
      title="Lab"
      lead="Offline experiments on the engine that runs the live markets. Each one can be replayed."
    >
      <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} component="nav" aria-label="Start a simulation">
        {(Object.keys(KINDS) as Kind[]).map((kind) => (
          <Starter key={kind} kind={kind} />
        ))}
      </SimpleGrid>
      <Section title="Simulations">
        {simulations.isRefetchError && <ErrorState error={simulations.error} />}
        <Loaded query={simulations}>
          {({ rows, total }) => (
            <>
              <DataTable
                label="Simulations"
                rows={rows}
                rowKey={({ id }) => id}
                empty={
                  <Empty title="Nothing has run yet" icon={<IconFlask />}>
                    Choose one of the four questions above.
                  </Empty>
                }
                columns={[
                  { header: "Simulation", kind: "main", cell: nameCell },
                  {
                    header: "Status",
                    cell: (row) =>
                      simulations.error && isUnderWay(row) ? (
                        <StatusBadge status="unknown" />
                      ) : (
                        statusCell(row)
                      ),
                  },
                  {
                    header: "Started",
                    kind: "number",
                    from: "sm",
                    cell: ({ created_at }) => dateTime(created_at),
                  },
                ]}
              />
              <Pager {...list} total={total} />
            </>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}

function Starter({ kind }: { kind: Kind }) {
  const Icon = ICONS[kind];
  return (
    <Card component={Link} to={`${LAB}/new/${kind}`} className={classes.starter} p="md">
      <Icon size={22} aria-hidden />
      <Text fw={600}>{KINDS[kind].name}</Text>
      <Text size="sm" c="dimmed">
        {KINDS[kind].asks}
      </Text>
    </Card>
  );
}

function nameCell({ id, name, kind, replay_of }: SimulationRow) {
  return (
    <NameCell name={name} to={`${LAB}/${id}`} note={KINDS[kind].name + (replay_of ? ", replayed" : "")} />
  );
}

function statusCell({ status, progress }: SimulationRow) {
  return status === "running" ? (
    <Progress
      aria-label="Running"
      value={Math.max(3, progress * 100)}
      w={96}
      animated
      transitionDuration={1000}
    />
  ) : (
    <StatusBadge status={status} />
  );
}
