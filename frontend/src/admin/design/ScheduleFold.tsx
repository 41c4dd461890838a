import { NativeSelect } from "@mantine/core";
import { useState } from "react";
import { NumberField } from "../parts/forms/NumberField";
import { Toggle } from "../parts/forms/Toggle";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";
import type { Editing } from "./editing";

const ORDERS = { "All together": null, "One after another": 1, "In rounds": 5 };
type Order = keyof typeof ORDERS;

function orderOf(perRound: number | null): Order {
  if (perRound === null) return "All together";
  return perRound === 1 ? "One after another" : "In rounds";
}

export function ScheduleFold({ design, change, fixed }: Editing) {
  // Kept so that the field does not vanish while "12" is still "1".
  const [typed, setTyped] = useState<number | null>();
  const order = typed === design.items_per_round ? "In rounds" : orderOf(design.items_per_round);
  function resize(items_per_round: number | null) {
    setTyped(items_per_round);
    change({ items_per_round });
  }
  function reorder(next: Order) {
    setTyped(undefined);
    change({ items_per_round: ORDERS[next] });
  }
  const quorum = design.quorum ? `, closing on a quorum of ${design.quorum}` : "";
  const ending = design.resolve_at_close ? ", resolved at the close" : "";
  return (
    <Fold title="Schedule" summary={orderOf(design.items_per_round) + quorum + ending}>
      <Columns min="16rem">
        <NativeSelect
          label="Markets open"
          data={Object.keys(ORDERS)}
          disabled={fixed.includes("items_per_round")}
          value={order}
          onChange={(event) => reorder(event.target.value as Order)}
        />
        {order === "In rounds" && (
          <NumberField
            label="Items in a round"
            allowDecimal={false}
            required
            disabled={fixed.includes("items_per_round")}
            value={design.items_per_round}
            onChange={resize}
          />
        )}
      </Columns>
      <Toggle
        label="Resolve at the close"
        description="By the item's known label, which nobody sees before then."
        disabled={fixed.includes("resolve_at_close")}
        value={design.resolve_at_close}
        onChange={(resolve_at_close) => change({ resolve_at_close })}
      />
      <Toggle
        label="Close once everyone has answered"
        description="For a small panel of experts."
        disabled={fixed.includes("close_when_all_answered")}
        value={design.close_when_all_answered}
        onChange={(close_when_all_answered) => change({ close_when_all_answered })}
      />
      <Columns min="16rem">
        <NumberField
          label="Close on a quorum of"
          description="A market closes once this many of those asked have answered."
          placeholder="No quorum"
          allowDecimal={false}
          disabled={fixed.includes("quorum")}
          value={design.quorum}
          onChange={(quorum) => change({ quorum })}
        />
      </Columns>
      <Toggle
        label="More items will come"
        description="The study goes on until you close it, even while no market is open."
        value={design.ongoing}
        onChange={(ongoing) => change({ ongoing })}
      />
    </Fold>
  );
}
