import { SimpleGrid } from "@mantine/core";
import { useSession } from "../account/session";
import { Notes } from "../parts/display/Notes";
import { Mail } from "../recruitment/Mail";
import { OpenLink } from "../recruitment/OpenLink";
import { OtherPanels } from "../recruitment/OtherPanels";
import { PersonalLinks } from "../recruitment/PersonalLinks";
import { Prolific } from "../recruitment/Prolific";
import { useStudy } from "../studies/study";
import { Coverage } from "./Coverage";
import { Participants } from "./Participants";

const LOOPBACK =
  "These links work on this computer only. For phones or other computers, start the server with --host 0.0.0.0 in a classroom, or with --public-url behind a proxy.";

function WaysIn() {
  // Only a roster has the column that people are matched by.
  const byRoster = !!useStudy().design.match_column;
  return (
    <div>
      <SimpleGrid cols={{ base: 1, md: byRoster ? 1 : 3 }}>
        <PersonalLinks />
        {!byRoster && <OpenLink />}
        {!byRoster && <Prolific />}
      </SimpleGrid>
      <OtherPanels />
    </div>
  );
}

export function PeopleTab() {
  return (
    <>
      <Notes color="yellow" notes={[useSession().data?.loopback && LOOPBACK]} />
      <WaysIn />
      <Mail />
      <Coverage />
      <Participants />
    </>
  );
}
