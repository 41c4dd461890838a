import { modals } from "@mantine/modals";
import { useState } from "react";
import { api, client } from "../../api/client";
import type { StudyDetail } from "../../api/schema";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { Form } from "../parts/Form";
import { inStudy } from "../studies/study";
import { ItemPicker } from "./ItemPicker";
import { NO_ITEMS } from "./picked";

export function AddItems({ study }: { study: StudyDetail }) {
  const [items, setItems] = useState(NO_ITEMS);
  const where = inStudy(study.id);
  const add = () =>
    items.table
      ? client.POST("/api/v1/studies/{study_id}/markets/from-dataset", { ...where, body: items.table })
      : client.POST("/api/v1/studies/{study_id}/markets", { ...where, body: items.typed });
  return (
    <Form
      submit={`Add ${count(items.count, "item")}`}
      disabled={!items.count}
      onSubmit={() => add().then(modals.closeAll)}
      cancel
    >
      <Loaded query={api.useQuery("get", "/api/v1/models")}>
        {(models) => (
          <ItemPicker model={models.find(({ id }) => id === study.design.model_id)} onChange={setItems} />
        )}
      </Loaded>
    </Form>
  );
}
