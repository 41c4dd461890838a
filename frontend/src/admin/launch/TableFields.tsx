import { Text } from "@mantine/core";
import { Dropzone, IMAGE_MIME_TYPE } from "@mantine/dropzone";
import { useMemo, useState } from "react";
import { api } from "../../api/client";
import type { DatasetItems, ItemSource } from "../../api/schema";
import { count } from "../../shared/format";
import { Notes } from "../parts/display/Notes";
import { useDraft } from "../parts/forms/drafts";
import { Choice } from "../parts/forms/selects";
import { Fold } from "../parts/layout/Fold";
import type { Answer } from "./answers";
import { ColumnTicks } from "./ColumnTicks";
import { DateColumns } from "./DateColumns";
import { type OnPick, useReport } from "./picked";
import { uploadPictures } from "./pictures";
import { useTableAnswer } from "./tableAnswer";
import { DescriptionColumns, offered, QuestionField, type WordingProps } from "./wording";

type Props = WordingProps & {
  source: ItemSource;
  count: number;
  /** Which rows. Memoise it. */
  rows: DatasetItems;
  /** What the model or the table's label answers, if there is one. */
  given?: Answer;
  yesNoOnly: boolean;
  onChange: OnPick;
};

/** How a table's rows are put to people: their words, the columns on show, and pictures. */
export function TableFields(props: Props) {
  const { source, columns, wording, reword, count: picked, rows, onChange } = props;
  const table = source.dataset_id ?? source.model_id;
  const { fields, asked } = useTableAnswer(`${table} for ${source.model_id}`, props.given, props.yesNoOnly);
  const [pictures, setPictures] = useDraft<Record<string, string>>(`pictures of ${table}`, {});
  const [upload, setUpload] = useState<ReturnType<typeof uploadPictures>>();
  const [left, setLeft] = useState(0);
  const [failures, setFailures] = useState<string[]>([]);
  useReport(
    useMemo(
      () => ({
        count: picked,
        fromTable: true,
        ready: async () => ({
          typed: [],
          table: picked
            ? { ...rows, ...wording, ...asked, pictures: { ...pictures, ...(await upload)?.ids } }
            : null,
        }),
      }),
      [picked, rows, wording, asked, pictures, upload],
    ),
    onChange,
  );
  async function add(files: File[]) {
    setLeft(files.length);
    const running = uploadPictures(files, setLeft);
    setUpload(running);
    const { ids, failures } = await running;
    setPictures({ ...pictures, ...ids });
    setFailures(failures);
  }
  const uploaded = Object.keys(pictures).length;
  return (
    <>
      <QuestionField wording={wording} reword={reword} />
      {fields}
      <div>
        <Shown source={source} columns={columns} wording={wording} reword={reword} />
        <DescriptionColumns columns={columns} wording={wording} reword={reword} />
        <DateColumns columns={columns} wording={wording} reword={reword} />
        <Fold title="Pictures" summary={wording.picture_column ? count(uploaded, "picture") : "None"}>
          <Choice
            label="Picture column"
            description="It holds the name of each row's picture, with or without a folder and an extension."
            none="None"
            options={offered(columns)}
            value={wording.picture_column}
            onChange={(picture_column) => reword({ picture_column })}
          />
          <Dropzone
            accept={IMAGE_MIME_TYPE}
            disabled={left > 0 || !wording.picture_column}
            onDrop={add}
            inputProps={{ "aria-label": "The rows' pictures" }}
            radius="lg"
            bg="transparent"
          >
            <Text size="sm" ta="center" role="status">
              {left > 0
                ? `Uploading: ${count(left)} to go.`
                : wording.picture_column
                  ? `${count(uploaded, "picture")} so far. Drop them all here, or click to choose them.`
                  : "Choose the column first."}
            </Text>
          </Dropzone>
          <Notes color="yellow" notes={failures.slice(0, 5)} />
        </Fold>
      </div>
    </>
  );
}

function Shown({
  source,
  columns,
  wording,
  reword,
}: Pick<Props, "source" | "columns" | "wording" | "reword">) {
  const usual = api.useQuery("post", "/api/v1/shown-columns", { body: source }, { retry: false }).data;
  if (!usual?.length) return null;
  const isFeature = (name: string) =>
    columns.some((column) => column.name === name && column.role === "feature");
  const isWorded = (name: string) =>
    wording.question.includes(`{${name}}`) ||
    name === wording.description_column ||
    name === wording.link_column;
  const terms = [wording.criteria_column, wording.opens_column, wording.closes_column];
  const apart = [wording.picture_column, ...terms];
  const shown =
    wording.shown_columns ??
    usual
      .filter(({ name, shown }) => shown && !apart.includes(name) && (isFeature(name) || !isWorded(name)))
      .map(({ name }) => name);
  const withheld = usual.filter(
    ({ name, reason }) => reason && isFeature(name) && ![...shown, ...terms].includes(name),
  );
  return (
    <>
      <Notes
        notes={withheld.slice(0, 5).map(({ name, reason }) => `People will not see “${name}”: ${reason}.`)}
      />
      <Fold title="Columns that people see" summary={shown.join(", ") || "None"}>
        <ColumnTicks columns={usual} shown={shown} onChange={(shown_columns) => reword({ shown_columns })} />
      </Fold>
    </>
  );
}
