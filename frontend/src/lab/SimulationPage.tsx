import { Alert } from "@mantine/core";
import { IconDownload, IconRepeat } from "@tabler/icons-react";
import { useNavigate, useParams } from "react-router";
import { type Action, ActionButton, ActionMenu } from "../admin/parts/actions/actions";
import { download } from "../admin/parts/actions/downloads";
import { StatusBadge } from "../admin/parts/display/StatusBadge";
import { isUnderWay } from "../admin/parts/jobs";
import { Page } from "../admin/parts/layout/Page";
import { api, client, isRefusal, result } from "../api/client";
import type { SimulationDetail } from "../api/schema";
import { ErrorState, Loaded } from "../shared/states";
import { Running } from "./Running";
import { AblationView } from "./results/AblationView";
import { BacktestView } from "./results/BacktestView";
import { MarketView } from "./results/MarketView";
import { RunDetails } from "./results/RunDetails";
import { Subject } from "./results/Subject";
import { SweepView } from "./results/SweepView";
import { KINDS, LAB } from "./words";

export function SimulationPage() {
  const { id = "" } = useParams();
  const query = api.useQuery(
    "get",
    "/api/v1/simulations/{simulation_id}",
    { params: { path: { simulation_id: id } } },
    {
      refetchInterval: ({ state }) =>
        !!state.data && isUnderWay(state.data) && !isRefusal(state.error) && 300,
    },
  );
  // A refusal, as when someone has deleted it, outdates what was loaded before.
  return (
    <Loaded query={isRefusal(query.error) ? { ...query, data: undefined } : query}>
      {(simulation) => <Simulation key={id} simulation={simulation} lostTouch={query.error} />}
    </Loaded>
  );
}

function Simulation({ simulation, lostTouch }: { simulation: SimulationDetail; lostTouch: unknown }) {
  const navigate = useNavigate();
  const { id, parent_id, result: outcome } = simulation;
  const which = { params: { path: { simulation_id: id } } };
  const back = parent_id
    ? { to: `${LAB}/${parent_id}`, label: "All the results" }
    : { to: LAB, label: "Lab" };
  const cancel: Action = {
    label: "Cancel",
    run: () => client.POST("/api/v1/simulations/{simulation_id}/cancel", which),
  };
  const save: Action = {
    label: "Download CSV",
    icon: <IconDownload size={16} aria-hidden />,
    run: () => download(`/api/v1/simulations/${id}/download`),
  };
  const replay: Action = {
    label: "Replay",
    icon: <IconRepeat size={16} aria-hidden />,
    run: async () =>
      navigate(
        `${LAB}/${(await result(client.POST("/api/v1/simulations/{simulation_id}/replay", which))).id}`,
      ),
  };
  const again: Action = {
    label: "Run again…",
    run: () => navigate(`${LAB}/new/${simulation.request.kind}`, { state: { request: simulation.request } }),
  };
  const remove: Action = {
    label: "Delete simulation",
    danger: true,
    confirm: { title: "Delete this simulation?", text: "Its data stays, so you can run it again." },
    run: () => client.DELETE("/api/v1/simulations/{simulation_id}", which).then(() => navigate(back.to)),
  };
  return (
    <Page
      title={`${KINDS[simulation.kind].name}: ${simulation.name}`}
      lead={<Subject simulation={simulation} />}
      back={back}
      badge={
        !outcome && (
          <StatusBadge status={lostTouch && isUnderWay(simulation) ? "unknown" : simulation.status} />
        )
      }
      actions={
        <>
          {outcome && <ActionButton action={save} />}
          {outcome && <ActionButton action={replay} />}
          {!isUnderWay(simulation) && !parent_id && <ActionButton action={again} />}
          <ActionMenu label="More simulation actions" actions={[remove]} />
        </>
      }
    >
      {isUnderWay(simulation) &&
        (lostTouch ? <ErrorState error={lostTouch} /> : <Running job={simulation} cancel={cancel} />)}
      {simulation.error && <ErrorState error={simulation.error} />}
      {outcome?.matches_record === true && (
        <Alert color="yes">This replay gave exactly the recorded numbers.</Alert>
      )}
      {outcome?.matches_record === false && (
        <Alert color="red">
          This replay differs from the record. Compare the two runs' versions and hashes.
        </Alert>
      )}
      {outcome?.kind === "sweep" && <SweepView id={id} result={outcome} />}
      {outcome?.kind === "ablation" && <AblationView id={id} result={outcome} />}
      {outcome?.kind === "backtest" && <BacktestView id={id} result={outcome} />}
      {outcome?.kind === "market" && <MarketView simulation={simulation} result={outcome} />}
      <RunDetails simulation={simulation} />
    </Page>
  );
}
