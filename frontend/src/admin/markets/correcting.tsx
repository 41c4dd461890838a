import { Text, Textarea } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useState } from "react";
import { api, client } from "../../api/client";
import type { Correction, MarketDetail, MarketRow, StudyDetail } from "../../api/schema";
import { Loaded } from "../../shared/states";
import type { Action } from "../parts/actions/actions";
import { Form, openDialog } from "../parts/forms/Form";
import { inStudy } from "../studies/study";
import { TermsFields } from "./TermsFields";

/** An item's words and dates can change until it closes. One that never opened may yet get its turn. */
export function correcting(study: StudyDetail, { id, status, opens_at }: MarketRow): Action | false {
  const label = opens_at ? "Correct or clarify" : "Edit the item";
  // A click beside the dialog must not throw away what was typed.
  const run = () => openDialog(label, <Correcting id={id} />, { size: "lg", closeOnClickOutside: false });
  return (
    study.status !== "closed" && (!opens_at || status === "open" || status === "paused") && { label, run }
  );
}

function Correcting({ id }: { id: string }) {
  const query = api.useQuery("get", "/api/v1/markets/{market_id}/item", {
    params: { path: { market_id: id } },
  });
  return <Loaded query={query}>{(market) => <CorrectionForm market={market} />}</Loaded>;
}

function CorrectionForm({ market }: { market: MarketDetail }) {
  // Only what was touched is sent, so that saving undoes nobody else's change.
  const [changes, setChanges] = useState<Partial<Correction>>({});
  const edit = (more: Partial<Correction>) => setChanges({ ...changes, ...more });
  const { item_id, study_id, planned_open_at, planned_close_at } = market;
  const opened = market.opens_at !== null;
  const terms = {
    description: changes.description ?? market.description,
    criteria: changes.criteria ?? market.criteria,
    links: changes.links ?? market.links,
    topics: "topics" in changes ? changes.topics : market.topics,
    opens_at: "opens_at" in changes ? changes.opens_at : planned_open_at,
    closes_at: "closes_at" in changes ? changes.closes_at : planned_close_at,
  };
  const save = () =>
    client
      .POST("/api/v1/studies/{study_id}/items/correct", {
        ...inStudy(study_id),
        // The form has only the first link, and a program may have given more.
        body: { ...changes, item_id, links: changes.links?.concat(market.links.slice(1)) },
      })
      .then(modals.closeAll);
  return (
    <Form submit="Save" disabled={!Object.keys(changes).length} onSubmit={save} cancel>
      {opened && (
        <>
          <Text size="sm">
            Each change is kept, and those who have answered are told. Their trades stand, so if the meaning
            changes, void the item and ask anew.
          </Text>
          <Textarea
            label="Clarifying note"
            description="Shown with the question, beside any earlier notes."
            autosize
            minRows={2}
            data-autofocus
            value={changes.note ?? ""}
            onChange={(event) => edit({ note: event.target.value })}
          />
        </>
      )}
      <Textarea
        label="Question"
        required
        autosize
        value={changes.question ?? market.question}
        onChange={(event) => edit({ question: event.target.value })}
      />
      <TermsFields terms={terms} opened={opened} edit={edit} />
    </Form>
  );
}
