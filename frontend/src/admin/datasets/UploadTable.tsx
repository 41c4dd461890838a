import { notifications } from "@mantine/notifications";
import { client, result } from "../../api/client";
import { notifyError } from "../../shared/states";
import { withFile } from "../parts/actions/downloads";
import { takeEarlierRoles } from "./earlierRoles";
import { TableDrop } from "./TableDrop";

export function UploadTable({ onUpload }: { onUpload: (id: string) => void }) {
  async function upload(file: File, encoding: string) {
    const dataset = await result(client.POST("/api/v1/datasets", withFile(file, { encoding })));
    // The table is stored by now, so it is shown even if the earlier roles do not fit it.
    const from = await takeEarlierRoles(dataset).catch(notifyError);
    if (from)
      notifications.show({
        message: `Some columns were given the roles that they had in the earlier ${from}.`,
      });
    onUpload(dataset.id);
  }
  return (
    <TableDrop
      label="Upload a table"
      hint="CSV, TSV or Excel, just as you saved it. Drop it here, or click to choose."
      onFile={upload}
    />
  );
}
