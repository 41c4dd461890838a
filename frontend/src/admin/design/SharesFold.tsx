import { Fieldset, NativeSelect, TextInput } from "@mantine/core";
import { useState } from "react";
import { count } from "../../shared/format";
import { NumberField } from "../parts/forms/NumberField";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";
import type { Editing } from "./editing";
import type { Design } from "./types";

const SIZES = {
  people_per_item: { choice: "A few people get each item", label: "People for each item", usual: 5 },
  items_per_person: { choice: "Each person gets a few items", label: "Items for each person", usual: 20 },
} as const;
type Size = keyof typeof SIZES;
const FIELDS = Object.keys(SIZES) as Size[];

function shareSummary({ people_per_item, items_per_person, match_column }: Design): string[] {
  return [
    people_per_item && `${count(people_per_item, "person", "people")} for each item`,
    items_per_person && `${count(items_per_person, "item")} each`,
    match_column && `matched by ${match_column}`,
  ].filter((part) => typeof part === "string");
}

export const hasShares = (design: Design) => shareSummary(design).length > 0;

/** Who is asked which items. */
export function SharesFold({ design, change, fixed }: Editing) {
  // Kept so that the field does not vanish while it is empty.
  const [emptied, setEmptied] = useState<Size>();
  const size = FIELDS.find((field) => design[field] !== null) ?? emptied;
  function choose(next: Size | "") {
    setEmptied(next || undefined);
    change({ people_per_item: null, items_per_person: null, ...(next && { [next]: SIZES[next].usual }) });
  }
  function resize(field: Size, number: number | null) {
    setEmptied(field);
    change({ [field]: number });
  }
  return (
    <Fold title="Shares of the items" summary={shareSummary(design).join(", ") || "Everyone gets every item"}>
      <Fieldset variant="unstyled" disabled={fixed.includes("people_per_item")} miw={0} m={0}>
        <Columns min="16rem">
          <NativeSelect
            label="Who is asked"
            data={[
              { value: "", label: design.match_column ? "Everyone who matches" : "Everyone gets every item" },
              ...FIELDS.map((value) => ({ value, label: SIZES[value].choice })),
            ]}
            value={size ?? ""}
            onChange={(event) => choose(event.target.value as Size | "")}
          />
          {size && (
            <NumberField
              label={SIZES[size].label}
              allowDecimal={false}
              min={1}
              required
              value={design[size]}
              onChange={(number) => resize(size, number)}
            />
          )}
          <TextInput
            label="Match topics with the roster's column"
            placeholder="None, or such as: field"
            error={
              design.match_column &&
              (design.open_link || design.prolific_code) &&
              "People from an open link or Prolific have no roster."
            }
            value={design.match_column ?? ""}
            onChange={(event) => change({ match_column: event.target.value.trimStart() || null })}
          />
        </Columns>
      </Fieldset>
    </Fold>
  );
}
