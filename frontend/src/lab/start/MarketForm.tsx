import { SimpleGrid, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useState } from "react";
import { useModel } from "../../admin/design/editing";
import { OutcomeField } from "../../admin/markets/OutcomeField";
import { useCandidates } from "../../admin/models/CandidateTable";
import { forecastText } from "../../admin/models/forecastWords";
import { Choice, ModelSelect } from "../../admin/parts/forms/selects";
import type { CandidateItem, MarketRequest, ModelDetail } from "../../api/schema";
import { useEarlier } from "./earlier";
import { StartForm } from "./StartForm";
import { TraderGroups } from "./TraderGroups";

export function MarketForm() {
  const [request, change] = useSetState<MarketRequest>(
    useEarlier<MarketRequest>() ?? {
      kind: "market",
      model_id: "",
      features: {},
      traders: [],
    },
  );
  const { model_id, features, traders = [] } = request;
  const model = useModel(model_id);
  const names = model?.features ?? [];
  const [item, setItem] = useState<CandidateItem>();
  /** Another item's truth, kept, would make the always-right traders wrong. */
  function pick(picked?: CandidateItem) {
    setItem(picked);
    change({
      features: picked ? Object.fromEntries(names.map((name) => [name, picked.cells[name] ?? null])) : {},
      truth: picked?.label ?? null,
    });
  }
  const edited = names.some((name) => features[name] !== (item?.cells[name] ?? null));
  const name = item && `${model?.name}, item ${item.item_id}${edited ? ", changed" : ""}`.slice(-200);
  return (
    <StartForm request={Object.keys(features).length ? request : null} name={name}>
      <ModelSelect
        label="Model"
        value={model_id}
        onChange={(id) => {
          change({ model_id: id ?? "" });
          pick();
        }}
      />
      {!!model?.report?.unseen_rows && <HeldOutRow modelId={model_id} chosen={item} onPick={pick} />}
      {model && (
        <SimpleGrid
          cols={{ base: 2, sm: 3 }}
          spacing="xs"
          verticalSpacing="xs"
          role="group"
          aria-label="The item's features"
        >
          {names.map((name) => (
            <TextInput
              key={name}
              label={name}
              value={String(features[name] ?? "")}
              onChange={(event) => change({ features: { ...features, [name]: event.target.value || null } })}
            />
          ))}
        </SimpleGrid>
      )}
      <Truth outcomes={model?.outcomes} truth={request.truth} onChange={(truth) => change({ truth })} />
      <TraderGroups
        oneMarket
        description={`They all trade together, each group as a share of all the ${model?.preset === "paper" ? "traders" : "money"}.`}
        groups={traders}
        onChange={(groups) => change({ traders: groups })}
      />
    </StartForm>
  );
}

type TruthProps = {
  outcomes?: ModelDetail["outcomes"];
  truth: MarketRequest["truth"];
  onChange: (truth: string | number | null) => void;
};

function Truth({ outcomes, truth, onChange }: TruthProps) {
  const asked = {
    options: outcomes?.kind === "options" ? outcomes.names : null,
    range: outcomes?.kind === "number" ? outcomes : null,
  };
  // A request that came over REST may spell it in any way.
  let value = truth == null ? null : String(truth);
  if (value && !asked.options && !asked.range) value = /^[yt1]/i.test(value) ? "yes" : "no";
  return (
    <OutcomeField
      label="Truth"
      description="Only simulated people can know it."
      none="Unknown"
      asked={asked}
      value={value && asked.range ? Number(value) : value}
      onChange={onChange}
    />
  );
}

type RowProps = { modelId: string; chosen?: CandidateItem; onPick: (item?: CandidateItem) => void };

function HeldOutRow({ modelId, chosen, onPick }: RowProps) {
  const items = useCandidates(modelId).data?.items ?? [];
  const options = items.map((item) => ({
    value: item.item_id,
    label: `${item.item_id} (bots: ${forecastText(item)})`,
  }));
  return (
    <Choice
      label="Item"
      none="Type one in"
      description="A row that the bots never saw."
      options={options}
      value={chosen?.item_id}
      onChange={(id) => onPick(items.find(({ item_id }) => item_id === id))}
    />
  );
}
