import { Card, Group, Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { api, client, result } from "../../api/client";
import { count, dateTime } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { ActionButton } from "../parts/actions/actions";
import { Page } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { UploadTable } from "./UploadTable";

export function DatasetsPage() {
  const navigate = useNavigate();
  const show = (id: string) => navigate(`/admin/datasets/${id}`);
  const catalogue = api.useQuery("get", "/api/v1/catalogue", undefined, { staleTime: "static" }).data;
  const fetchPublic = (name: string) =>
    result(client.POST("/api/v1/datasets/from-catalogue", { body: { name } }));
  return (
    <Page
      title="Datasets"
      lead="Tables of items: with a label to train bots on, or without one to ask people about."
    >
      <UploadTable onUpload={show} />
      <Group gap="xs" justify="center" mt={-8}>
        <Text size="sm" c="dimmed">
          Or start from a public table:
        </Text>
        {catalogue?.map((name) => (
          <ActionButton
            key={name}
            size="compact-sm"
            fw={500}
            action={{ label: name, run: () => fetchPublic(name).then(({ id }) => show(id)) }}
          />
        ))}
      </Group>
      <Loaded query={api.useQuery("get", "/api/v1/datasets")}>
        {(datasets) =>
          datasets.length > 0 && (
            <Card>
              <DataTable
                label="Datasets"
                rows={datasets}
                rowKey={({ id }) => id}
                columns={[
                  {
                    header: "Dataset",
                    kind: "main",
                    cell: ({ id, name }) => <NameCell name={name} to={`/admin/datasets/${id}`} />,
                  },
                  { header: "Label", from: "xs", cell: ({ label }) => label ?? "None" },
                  { header: "Rows", kind: "number", cell: ({ rows }) => count(rows) },
                  {
                    header: "Added",
                    kind: "number",
                    from: "sm",
                    cell: ({ created_at }) => dateTime(created_at),
                  },
                ]}
              />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
