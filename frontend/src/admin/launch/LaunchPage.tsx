import { useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { api, client, result } from "../../api/client";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { DesignForm } from "../design/DesignForm";
import { useDefaults, useModel } from "../design/editing";
import type { Arm, Design } from "../design/types";
import { Page, Section } from "../parts/Page";
import { ItemPicker } from "./ItemPicker";
import { NO_ITEMS } from "./picked";

export function LaunchPage() {
  const [search] = useSearchParams();
  return (
    <Page title="New study" back={{ to: "/admin", label: "Studies" }}>
      <Loaded query={api.useQuery("get", "/api/v1/models")}>
        {(models) => (
          <LaunchForm modelId={search.get("model") ?? models.find(({ status }) => status === "ready")?.id} />
        )}
      </Loaded>
    </Page>
  );
}

function LaunchForm({ modelId }: { modelId?: string }) {
  const navigate = useNavigate();
  const [chosen, setChosen] = useState<Partial<Design>>({ name: "", model_id: modelId ?? null });
  const [items, setItems] = useState(NO_ITEMS);
  const model = useModel(chosen.model_id ?? null);
  return (
    <Loaded query={useDefaults(chosen.preset ?? model?.preset)}>
      {(defaults) => {
        // An arm's rules are all null, which leaves every rule to the preset.
        const design = { ...defaults, rules: (defaults.arms[0] as Arm).rules, ...chosen };
        async function create() {
          const body = { ...design, markets: items.typed, from_dataset: items.table };
          const { id } = await result(client.POST("/api/v1/studies", { body }));
          navigate(`/admin/studies/${id}`);
        }
        return (
          <DesignForm
            editing={{
              design,
              defaults,
              locked: false,
              change: (more) => setChosen((old) => ({ ...old, ...more })),
            }}
            submit="Create study"
            note={`With ${count(items.count * design.arms.length, "market")}. Nothing opens until you say so.`}
            onSubmit={create}
          >
            <Section title="Items" hint="Each becomes a market on a yes-or-no question.">
              <ItemPicker key={model?.id} model={model} onChange={setItems} />
            </Section>
          </DesignForm>
        );
      }}
    </Loaded>
  );
}
