import { Button } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, client, result } from "../../api/client";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { useUnsaved } from "../parts/forms/drafts";
import { Form } from "../parts/forms/Form";
import { Toggle } from "../parts/forms/Toggle";
import { Section } from "../parts/layout/Page";
import { hasOpened, inStudy, useStudy } from "../studies/study";
import { ItemPicker } from "./ItemPicker";
import { keptInWords } from "./kept";
import { NO_ITEMS } from "./picked";

export function AddItems() {
  const study = useStudy();
  const navigate = useNavigate();
  const models = api.useQuery("get", "/api/v1/models");
  const [items, setItems] = useState(NO_ITEMS);
  const [reword, setReword] = useState(false);
  const { discard } = useUnsaved();
  const where = inStudy(study.id);
  async function add() {
    const { table, typed } = await items.ready();
    const added = await result(
      table
        ? client.POST("/api/v1/studies/{study_id}/markets/from-dataset", {
            ...where,
            body: { ...table, reword },
          })
        : client.POST("/api/v1/studies/{study_id}/markets", { ...where, body: typed }),
    );
    discard();
    navigate("..");
    const message = keptInWords(added);
    if (message)
      notifications.show({
        color: "yellow",
        title: "Some changes were not taken",
        message,
        autoClose: false,
      });
  }
  const opening = hasOpened(study) ? " New markets open with their round, or on their own date." : "";
  return (
    <Section
      title="Add items"
      hint={`A row that the study already has is not added twice. With an id, it is corrected from the columns that you choose.${opening}`}
    >
      <Form
        submit={`Add ${count(items.count, "item")}`}
        disabled={!items.count}
        onSubmit={add}
        beside={
          <Button component={Link} to=".." variant="default" onClick={discard}>
            Cancel
          </Button>
        }
      >
        <Loaded query={models}>
          {(models) => (
            <ItemPicker
              model={models.find(({ id }) => id === study.design.model_id)}
              preset={study.design.preset}
              onChange={setItems}
            />
          )}
        </Loaded>
        {items.fromTable && study.items > 0 && (
          <Toggle
            label="Reword the rows that the study already has"
            description="They take this question too, and are corrected even if the table has no id column."
            value={reword}
            onChange={setReword}
          />
        )}
      </Form>
    </Section>
  );
}
