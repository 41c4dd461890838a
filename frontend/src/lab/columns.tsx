import { Button } from "@mantine/core";
import { useNavigate } from "react-router";
import type { Column } from "../admin/parts/tables/DataTable";
import { client, result } from "../api/client";
import type { MarketChoice } from "../api/schema";
import { notifyError } from "../shared/states";
import { LAB, METRICS, type Metric } from "./words";

type OpenMarket = (choice: MarketChoice) => void;

/** Goes to one of the markets behind a row of a simulation's result. */
export function useOpenMarket(simulation_id: string, { replace = false } = {}): OpenMarket {
  const navigate = useNavigate();
  const params = { path: { simulation_id } };
  return (body) =>
    result(client.POST("/api/v1/simulations/{simulation_id}/markets", { params, body })).then(
      ({ id }) => navigate(`${LAB}/${id}`, { replace }),
      notifyError,
    );
}

export function metricColumn<Name extends Metric>(
  metric: Name,
  from?: Column<never>["from"],
): Column<Partial<Record<Name, number | null>>> {
  const { name, show } = METRICS[metric];
  return { header: name, kind: "number", from, cell: (row) => show(row[metric]) };
}

/** `rows` is the whole result, in its own order. */
export function marketsColumn<Row>(rows: Row[], open: OpenMarket): Column<Row> {
  return {
    header: "Markets",
    kind: "control",
    cell: (row) => (
      <Button variant="subtle" size="compact-sm" onClick={() => open({ row: rows.indexOf(row) })}>
        Markets
      </Button>
    ),
  };
}
