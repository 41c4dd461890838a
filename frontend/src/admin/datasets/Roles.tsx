import { NativeSelect, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { queryClient } from "../../api/client";
import type { Column, DatasetChange } from "../../api/schema";
import { count } from "../../shared/format";
import { notifyError } from "../../shared/states";
import { sentenceCase } from "../parts/display/words";
import { Section } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";

// The label has a form of its own, which also asks which value is yes.
const ROLES: Column["role"][] = ["feature", "ignored", "text", "forecast", "group", "id"];

/** The bots read yes and no as numbers, which is not what the person who made the table calls them. */
function kindInWords({ kind, examples }: Column): string {
  return kind === "number" && /^\D+$/.test(examples.join("")) ? "Yes or no" : sentenceCase(kind);
}

type Props = { columns: Column[]; texts: string[]; change: (change: DatasetChange) => Promise<unknown> };

export function Roles({ columns, texts, change }: Props) {
  // Changes go one after another, and each shows at once.
  const [sent, setSent] = useState<Record<string, Column["role"]>>({});
  const sending = useMutation({
    mutationKey: ["roles"],
    scope: { id: "roles" },
    mutationFn: change,
    onError: notifyError,
    async onSettled() {
      await queryClient.invalidateQueries();
      if (queryClient.isMutating({ mutationKey: ["roles"] }) === 1) setSent({});
    },
  });
  function assign(name: string, role: Column["role"]) {
    setSent((before) => ({ ...before, [name]: role }));
    sending.mutate({ roles: { [name]: role } });
  }
  return (
    <Section
      title="Columns"
      hint="Bots learn from features only, and read free text among them where that helps. The role Text is for people alone, and Forecast for an outside model's probabilities, which trade beside the bots. Rows of one group, such as one paper's findings, are never split between training and testing."
    >
      <DataTable
        label="Columns"
        rows={columns.map(
          (column): Column => (texts.includes(column.name) ? { ...column, role: "feature" } : column),
        )}
        rowKey={({ name }) => name}
        columns={[
          {
            header: "Column",
            kind: "main",
            cell: ({ name, examples, gives_away }) => (
              <>
                <NameCell name={name} note={examples.join(" · ")} />
                {gives_away && (
                  <Text size="xs" fw={600} c="var(--mantine-color-error)">
                    It seems to give the label away.
                  </Text>
                )}
              </>
            ),
          },
          { header: "Kind", from: "sm", cell: kindInWords },
          { header: "Values", kind: "number", from: "sm", cell: ({ distinct }) => count(distinct) },
          { header: "Empty", kind: "number", from: "sm", cell: ({ missing }) => count(missing) },
          {
            header: "Role",
            cell: ({ name, role }) => (
              <NativeSelect
                aria-label={`Role of ${name}`}
                size="xs"
                w={100}
                variant={role === "feature" ? "default" : "filled"}
                disabled={role === "label"}
                data={(role === "label" ? [role] : ROLES).map((value) => ({
                  value,
                  label: sentenceCase(value),
                }))}
                value={sent[name] ?? role}
                onChange={(event) => assign(name, event.target.value as Column["role"])}
              />
            ),
          },
        ]}
      />
    </Section>
  );
}
