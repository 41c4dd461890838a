import { useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { api, client, result } from "../../api/client";
import type { DatasetDetail, ModelDetail } from "../../api/schema";
import { count } from "../../shared/format";
import { Loaded, Loading } from "../../shared/states";
import { DesignForm } from "../design/DesignForm";
import { useDefaults, useModel } from "../design/editing";
import type { Arm, Design } from "../design/types";
import { useDraft, useDraftOf, useUnsaved } from "../parts/forms/drafts";
import { Page, Section } from "../parts/layout/Page";
import { callsInWords } from "../sources/SourcesFold";
import { ItemPicker } from "./ItemPicker";
import { NO_ITEMS } from "./picked";
import { StartPicker } from "./StartPicker";
import { STARTS, type StartName } from "./starts";

export function LaunchPage() {
  // As the page was opened: choosing another table later must not change the bots.
  const [tableId] = useState(useSearchParams()[0].get("table") ?? "");
  const params = { path: { dataset_id: tableId } };
  const table = api.useQuery("get", "/api/v1/datasets/{dataset_id}", { params }, { enabled: !!tableId });
  return (
    <Page
      title="New study"
      lead="Pick the nearest starting point. You can change anything that it sets."
      back={{ to: "/admin", label: "Studies" }}
    >
      <Loaded query={api.useQuery("get", "/api/v1/models")}>
        {(models) =>
          table.isLoading ? (
            <Loading />
          ) : (
            <LaunchForm usualModelId={table.data && modelFor(table.data, models)?.id} />
          )
        }
      </Loaded>
    </Page>
  );
}

/** The newest bots that find their columns in a table. Any others would trade on questions that they know nothing of. */
function modelFor(table: DatasetDetail, models: ModelDetail[]) {
  const has = (feature: string) => table.columns.some(({ name }) => name === feature);
  return models.find(({ status, features }) => status === "ready" && features.every(has));
}

function LaunchForm({ usualModelId }: { usualModelId?: string }) {
  const navigate = useNavigate();
  const [search, setSearch] = useSearchParams();
  const [draft, change] = useDraftOf<Partial<Design>>("design", {
    name: "",
    model_id: usualModelId ?? null,
  });
  const [start, setStart] = useDraft<StartName | null>("start", null);
  const { discard } = useUnsaved();
  // A link from a model's page outranks the model of an earlier draft.
  const linked = search.get("model");
  const chosen = linked ? { ...draft, model_id: linked } : draft;
  function choose(changes: Partial<Design>) {
    change({ model_id: chosen.model_id, ...changes });
    if (linked) setSearch({}, { replace: true });
  }
  const [items, setItems] = useState(NO_ITEMS);
  const model = useModel(chosen.model_id ?? null);
  return (
    <Loaded query={useDefaults(chosen.preset ?? model?.preset)}>
      {(defaults) => {
        const hasBots = !!(chosen.model_id || chosen.language_models?.length);
        const started = start && STARTS[start].settings(defaults, hasBots);
        // An arm's rules are all null, which leaves every rule to the preset.
        const design = { ...defaults, rules: (defaults.arms[0] as Arm).rules, ...started, ...chosen };
        async function create() {
          const { typed, table } = await items.ready();
          const body = { ...design, markets: typed, from_dataset: table };
          const { id } = await result(client.POST("/api/v1/studies", { body }));
          discard();
          navigate(`/admin/studies/${id}`);
        }
        return (
          <>
            <StartPicker value={start} onChange={setStart} />
            <DesignForm
              editing={{ design, defaults, fixed: [], change: choose }}
              submit="Create study"
              note={`With ${count(items.count * design.arms.length, "market")}. Nothing opens until you say so. ${callsInWords(design, items.count)}`}
              onSubmit={create}
            >
              <Section
                title="Items"
                hint="Each becomes a market: on yes or no, one of several options, or a number."
              >
                <ItemPicker
                  key={model?.id}
                  model={model}
                  preset={chosen.preset ?? model?.preset}
                  onChange={setItems}
                />
              </Section>
            </DesignForm>
          </>
        );
      }}
    </Loaded>
  );
}
