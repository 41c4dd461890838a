import { OWN_ZONE } from "../../shared/clock";
import { dotted } from "../parts/display/words";
import { Choice } from "../parts/forms/selects";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";
import { offered, type WordingProps } from "./wording";

/** The columns that say when each row opens and closes, and how it is resolved. */
export function DateColumns({ columns, wording, reword }: WordingProps) {
  const { criteria_column, opens_column, closes_column, time_zone } = wording;
  const names = offered(columns);
  const dated = opens_column || closes_column;
  const summary = dotted(opens_column, closes_column, dated && time_zone, criteria_column);
  return (
    <Fold title="Dates and criteria" summary={summary || "None"}>
      <Columns>
        <Choice
          label="Opening column"
          description="A date alone opens as the day begins."
          none="None"
          options={names}
          value={opens_column}
          onChange={(opens_column) => reword({ opens_column })}
        />
        <Choice
          label="Closing column"
          description="A date alone closes as the day ends."
          none="None"
          options={names}
          value={closes_column}
          onChange={(closes_column) => reword({ closes_column })}
        />
      </Columns>
      <Columns>
        <Choice
          label="Time zone"
          description="Of the dates that name none."
          disabled={!dated}
          options={[...new Set([OWN_ZONE, "UTC", ...Intl.supportedValuesOf("timeZone")])]}
          value={time_zone}
          onChange={(time_zone) => reword({ time_zone })}
        />
        <Choice
          label="Criteria column"
          description="How each row will be resolved."
          none="None"
          options={names}
          value={criteria_column}
          onChange={(criteria_column) => reword({ criteria_column })}
        />
      </Columns>
    </Fold>
  );
}
