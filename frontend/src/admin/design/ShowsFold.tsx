import { NativeSelect, TextInput } from "@mantine/core";
import { columnInWords } from "../../shared/columnNames";
import { LANGUAGE_NAMES, type Language } from "../../shared/language/current";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";
import { type Editing, useModel } from "./editing";
import { ShowsFields } from "./ShowsFields";

export function ShowsFold({ design, change, fixed, columns = [] }: Editing) {
  const features = [...new Set([...(useModel(design.model_id)?.features ?? []), ...columns])];
  const sights = Object.values(design.shows);
  function relabel(feature: string, label: string) {
    const { [feature]: _, ...others } = design.feature_labels;
    change({ feature_labels: label.trim() ? { ...others, [feature]: label } : others });
  }
  return (
    <Fold
      title="What participants see"
      summary={`${sights.filter(Boolean).length} of ${sights.length} things, in ${design.language ? LANGUAGE_NAMES[design.language] : "their own language"}`}
    >
      <NativeSelect
        label="Language"
        description="Of their screens and mail. Your questions and texts are shown as you wrote them."
        data={[
          { value: "", label: "Each person's own" },
          ...Object.entries(LANGUAGE_NAMES).map(([value, label]) => ({ value, label })),
        ]}
        value={design.language ?? ""}
        onChange={(event) => change({ language: (event.target.value as Language) || null })}
      />
      <ShowsFields
        shows={design.shows}
        fixed={(sight) => fixed.includes(`shows.${sight}`)}
        onChange={(shows) => change({ shows })}
      />
      {design.shows.features && features.length > 0 && (
        <Fold title="Readable names for the features">
          <Columns>
            {features.map((feature) => (
              <TextInput
                key={feature}
                label={feature}
                placeholder={columnInWords(feature)}
                value={design.feature_labels[feature] ?? ""}
                onChange={(event) => relabel(feature, event.target.value)}
              />
            ))}
          </Columns>
        </Fold>
      )}
    </Fold>
  );
}
