import { TextInput } from "@mantine/core";
import type { CandidateItem, Column, DatasetDetail, DatasetItems } from "../../api/schema";
import { OWN_ZONE } from "../../shared/clock";
import { dotted } from "../parts/display/words";
import { useDraft } from "../parts/forms/drafts";
import { Choice } from "../parts/forms/selects";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";

/** How a table's rows are put to people. */
type Wording = { question: string } & Pick<
  DatasetItems,
  | "description_column"
  | "link_column"
  | "topics_column"
  | "picture_column"
  | "shown_columns"
  | "criteria_column"
  | "opens_column"
  | "closes_column"
  | "time_zone"
>;

type Target = Pick<DatasetDetail, "label" | "positive">;

function ask({ label: column, positive }: Target): string | null {
  if (!column) return null;
  const label = column.replaceAll("_", " ");
  if (!positive) return `what is ${label}?`;
  return /^(1|yes|true)$/i.test(positive) ? `${label}?` : `${label} is ${positive}?`;
}

/** A first guess, from the columns' names and roles. */
export function likelyWording(columns: Column[], target?: Target | null): Wording {
  const texts = columns.filter(({ role }) => role === "text");
  const named = (pattern: RegExp) =>
    columns.find(({ name, role }) => role !== "label" && pattern.test(name))?.name;
  const asked = named(/^question$/i);
  const titleColumn = named(/^(title|name)$/i) ?? texts[0]?.name;
  const about = target && ask(target);
  // With nothing to go by, the admin must write it: "Item 1" asks people nothing.
  const question =
    titleColumn || about
      ? [titleColumn ? `{${titleColumn}}` : "Item {#}", about].filter(Boolean).join(": ")
      : "";
  return {
    question: asked ? `{${asked}}` : question,
    description_column: named(/^(description|abstract|summary|details)$/i) ?? null,
    link_column: named(/^(link|url)$/i) ?? null,
    criteria_column: named(/^(resolution[ _]?)?criteria$/i) ?? null,
    opens_column: named(/^(opens([ _]?(at|on))?|open(ing)?[ _]?(date|time))$/i) ?? null,
    closes_column: named(/^(closes([ _]?(at|on))?|clos(e|ing)[ _]?(date|time)|deadline)$/i) ?? null,
    time_zone: OWN_ZONE,
  };
}

/** The wording of one table's rows, as part of the page's draft. */
export function useWording(table: string, columns: Column[], target?: Target | null) {
  const [wording, set] = useDraft(`wording of ${table}`, likelyWording(columns, target));
  return [wording, (changes: Partial<Wording>) => set({ ...wording, ...changes })] as const;
}

/** A preview of one row's question. */
export function fill(question: string, cells: CandidateItem["cells"]): string {
  return question
    .replaceAll("{#}", "#")
    .replace(/\{([^{}]+)\}/g, (braces, column) => (column in cells ? String(cells[column] ?? "") : braces));
}

export type WordingProps = {
  columns: Column[];
  wording: Wording;
  reword: (changes: Partial<Wording>) => void;
};

/** The columns that may be put to people. */
export function offered(columns: Column[]): string[] {
  return columns.filter(({ role }) => role !== "label").map(({ name }) => name);
}

export function QuestionField({ wording, reword }: Omit<WordingProps, "columns">) {
  return (
    <TextInput
      label="Question"
      description="A column's name in braces stands for its value, and {#} for the item's number."
      placeholder="Will {title} finish on time?"
      required
      value={wording.question}
      onChange={(event) => reword({ question: event.target.value })}
    />
  );
}

export function DescriptionColumns({ columns, wording, reword }: WordingProps) {
  const { description_column, link_column, topics_column } = wording;
  const names = offered(columns);
  return (
    <Fold
      title="Description, link and topics"
      summary={dotted(description_column, link_column, topics_column) || "None"}
    >
      <Columns>
        <Choice
          label="Description column"
          none="None"
          options={names}
          value={description_column}
          onChange={(description_column) => reword({ description_column })}
        />
        <Choice
          label="Link column"
          none="None"
          options={names}
          value={link_column}
          onChange={(link_column) => reword({ link_column })}
        />
        <Choice
          label="Topics column"
          none="As in the roster"
          options={names}
          value={topics_column}
          onChange={(topics_column) => reword({ topics_column })}
        />
      </Columns>
    </Fold>
  );
}
