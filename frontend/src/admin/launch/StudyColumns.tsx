import { notifications } from "@mantine/notifications";
import { useState } from "react";
import { api, client } from "../../api/client";
import { Form } from "../parts/forms/Form";
import { Section } from "../parts/layout/Page";
import { inStudy } from "../studies/study";
import { ColumnTicks } from "./ColumnTicks";

export function useStudyColumns(studyId: string) {
  return api.useQuery("get", "/api/v1/studies/{study_id}/shown-columns", inStudy(studyId)).data ?? [];
}

/** Changes which columns of a study's items people see. */
export function StudyColumns({ studyId }: { studyId: string }) {
  const columns = useStudyColumns(studyId);
  const [ticked, setTicked] = useState<string[]>();
  if (!columns.length) return null;
  const shown = ticked ?? columns.filter((column) => column.shown).map(({ name }) => name);
  async function save() {
    await client.PUT("/api/v1/studies/{study_id}/shown-columns", { ...inStudy(studyId), body: { shown } });
    notifications.show({ color: "yes", message: "People see these columns now." });
  }
  return (
    <Section title="Columns that people see" hint="On every item that the study has. The bots see their own.">
      <Form submit="Show these columns" disabled={!ticked} onSubmit={save}>
        <ColumnTicks columns={columns} shown={shown} onChange={setTicked} />
      </Form>
    </Section>
  );
}
