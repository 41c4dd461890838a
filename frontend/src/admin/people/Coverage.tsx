import { api } from "../../api/client";
import type { Span } from "../../api/schema";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { hasShares } from "../design/SharesFold";
import { Notes } from "../parts/display/Notes";
import { Stats } from "../parts/display/Stats";
import { Section } from "../parts/layout/Page";
import { inStudy, LIVE_MS, useStudy } from "../studies/study";

function range({ fewest, most }: Span): string {
  return fewest === most ? count(most) : `${count(fewest)} to ${count(most)}`;
}

/** How the items are shared out, in a study where not everyone is asked everything. */
export function Coverage() {
  const { id, design, participants } = useStudy();
  const enabled = hasShares(design) && participants > 0;
  const coverage = api.useQuery("get", "/api/v1/studies/{study_id}/coverage", inStudy(id), {
    enabled,
    refetchInterval: 5 * LIVE_MS,
  });
  if (!enabled) return null;
  return (
    <Section title="Who is asked">
      <Loaded query={coverage}>
        {({ items_per_person, people_per_item, asked, answered, notes }) => (
          <>
            <Stats
              stats={[
                !!items_per_person && { label: "Items for each person", value: range(items_per_person) },
                !!people_per_item && { label: "People for each item", value: range(people_per_item) },
                { label: "Answers", value: count(answered), note: `of ${count(asked)} asked for` },
              ]}
            />
            <Notes color="yellow" notes={notes} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
