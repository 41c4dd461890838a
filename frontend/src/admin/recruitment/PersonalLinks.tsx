import { useState } from "react";
import { client, result } from "../../api/client";
import { type Action, ActionButton } from "../parts/actions/actions";
import { Form, openDialog } from "../parts/forms/Form";
import { NumberField } from "../parts/forms/NumberField";
import { Section } from "../parts/layout/Page";
import { inStudy, useStudy } from "../studies/study";
import { showInvitations } from "./Invitations";
import { Roster } from "./Roster";

export function PersonalLinks() {
  const { id, design } = useStudy();
  const study = inStudy(id);
  const [count, setCount] = useState<number | null>(10);
  const invite = () =>
    result(client.POST("/api/v1/studies/{study_id}/participants", { ...study, body: { count } })).then(
      showInvitations,
    );
  const roster: Action = {
    label: "From a roster",
    run: () => openDialog("Links from a roster", <Roster studyId={id} />),
  };
  if (design.match_column)
    return (
      <Section
        title="Personal links"
        hint={`Items go to people by “${design.match_column}”, so they need a roster with that column.`}
        actions={<ActionButton action={roster} variant="filled" />}
      />
    );
  return (
    <Section title="Personal links" hint="One for each person, to hand out or to use in a mail merge.">
      <Form submit="Make links" onSubmit={invite} beside={<ActionButton action={roster} />}>
        <NumberField
          label="How many"
          min={1}
          allowDecimal={false}
          required
          value={count}
          onChange={setCount}
        />
      </Form>
    </Section>
  );
}
