import { Textarea, TextInput } from "@mantine/core";
import type { NewItem } from "../../api/schema";
import { DateField } from "../parts/forms/DateField";
import { Columns } from "../parts/layout/Columns";

export type Terms = Pick<NewItem, "description" | "criteria" | "links" | "opens_at" | "closes_at" | "topics">;

export const MARKDOWN = "Markdown works: **bold**, lists, headings and [links](https://…).";

type Props = { terms: Terms; opened?: boolean; edit: (changes: Terms) => void };

/** What an item says beyond its question, and its dates. */
export function TermsFields({ terms, opened, edit }: Props) {
  const { opens_at, closes_at, links = [] } = terms;

  return (
    <>
      <Textarea
        label="Description"
        placeholder={MARKDOWN}
        autosize
        minRows={2}
        maxRows={12}
        value={terms.description ?? ""}
        onChange={(event) => edit({ description: event.target.value })}
      />
      <Textarea
        label="Resolution criteria"
        placeholder="What must happen, by when, and who says so."
        autosize
        minRows={2}
        maxRows={12}
        value={terms.criteria ?? ""}
        onChange={(event) => edit({ criteria: event.target.value })}
      />
      <Columns>
        {!opened && (
          <DateField
            label="Opens"
            none="If empty, with its round."
            value={opens_at}
            onChange={(opens_at) => edit({ opens_at })}
          />
        )}
        <DateField
          label="Closes"
          none="If empty, after the study's duration."
          value={closes_at}
          onChange={(closes_at) => edit({ closes_at })}
        />
      </Columns>
      <TextInput
        label="Link"
        type="url"
        placeholder="https://"
        value={links[0] ?? ""}
        onChange={({ target: { value } }) => edit({ links: value ? [value] : [] })}
      />
      <TextInput
        label="Topics"
        placeholder="For matching it with people, such as: Economics; Law"
        value={[terms.topics ?? []].flat().join("; ")}
        onChange={({ target: { value } }) => edit({ topics: value.trim() ? [value] : null })}
      />
    </>
  );
}
