import { Checkbox } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { client, result } from "../../api/client";
import type { RosterPreview } from "../../api/schema";
import { count } from "../../shared/format";
import { ErrorState } from "../../shared/states";
import { EncodingSelect, isGuessed } from "../datasets/EncodingSelect";
import { TableDrop } from "../datasets/TableDrop";
import { withFile } from "../parts/actions/downloads";
import { Notes } from "../parts/display/Notes";
import { dotted } from "../parts/display/words";
import { Form } from "../parts/forms/Form";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { Pager, useListQuery } from "../parts/tables/paging";
import { otherColumns } from "../people/otherColumns";
import { inStudy } from "../studies/study";
import { showInvitations } from "./Invitations";

type Read = { file: File; encoding: string; preview: RosterPreview };

/** Shows a roster's people as they were read, and only then gives them links. */
export function Roster({ studyId }: { studyId: string }) {
  const [read, setRead] = useState<Read>();
  const [checked, setChecked] = useState(false);
  const list = useListQuery(6);
  const request = (file: File, encoding: string) => ({
    ...inStudy(studyId),
    ...withFile(file, { encoding, without_erased: checked }),
  });
  async function look(file: File, encoding: string) {
    const path = "/api/v1/studies/{study_id}/participants/roster/preview";
    setRead({ file, encoding, preview: await result(client.POST(path, request(file, encoding))) });
  }
  const again = useMutation({ mutationFn: ({ file, encoding }: Read) => look(file, encoding) });
  if (!read) {
    return (
      <TableDrop
        label="Choose a roster"
        hint="A table with a name or an email column, and any others, such as arm, language or field. All are kept apart from the trades, and can be erased."
        onFile={look}
      />
    );
  }
  const { people, notes, erased } = read.preview;
  const known = people.filter(({ enrolled }) => enrolled).length;
  const changed = people.filter((person) => person.changed).length;
  const invite = async () => {
    const path = "/api/v1/studies/{study_id}/participants/roster";
    const invitations = await result(client.POST(path, request(read.file, read.encoding)));
    modals.closeAll();
    if (invitations.length) showInvitations(invitations);
  };
  return (
    <Form
      submit={
        changed && known === people.length
          ? "Save the changes"
          : `Make ${count(people.length - known, "link")}`
      }
      disabled={(known === people.length && !changed) || (erased > 0 && !checked) || again.isPending}
      onSubmit={invite}
      cancel
    >
      <Notes
        notes={[
          ...notes,
          known && `In the study already, and given no second link: ${count(known)}.`,
          changed && `Their other columns change for ${count(changed)}.`,
        ]}
      />
      {(isGuessed(notes) || read.encoding) && (
        <EncodingSelect value={read.encoding} onChange={(encoding) => again.mutate({ ...read, encoding })} />
      )}
      {again.error && <ErrorState error={again.error} />}
      <DataTable
        label="The roster"
        rows={people.slice(list.query.offset, list.query.offset + list.query.limit)}
        columns={[
          {
            header: "Person",
            kind: "main",
            cell: ({ name, email, details }) => (
              <NameCell name={name ?? email ?? ""} note={dotted(name && email, otherColumns(details))} />
            ),
          },
          people.some(({ arm }) => arm) && { header: "Arm", cell: ({ arm }) => arm ?? "Drawn" },
          { header: "Link", cell: ({ enrolled }) => (enrolled ? "Has one" : "New") },
        ]}
      />
      <Pager {...list} total={people.length} />
      {erased > 0 && (
        <Checkbox
          label="None of the new people has asked to be erased"
          description={`This study has erased ${count(erased, "participant")}, and keeps nothing to know them by. An old roster would enrol them again.`}
          checked={checked}
          onChange={(event) => setChecked(event.currentTarget.checked)}
        />
      )}
    </Form>
  );
}
