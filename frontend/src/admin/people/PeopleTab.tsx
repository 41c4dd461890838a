import { SimpleGrid } from "@mantine/core";
import { useSession } from "../account/session";
import { Notes } from "../parts/display/Notes";
import { Mail } from "../recruitment/Mail";
import { OpenLink } from "../recruitment/OpenLink";
import { OtherPanels } from "../recruitment/OtherPanels";
import { PersonalLinks } from "../recruitment/PersonalLinks";
import { Prolific } from "../recruitment/Prolific";
import { Coverage } from "./Coverage";
import { Participants } from "./Participants";

const LOOPBACK =
  "These links work on this computer only. For phones or other computers, start the server with --host 0.0.0.0 in a classroom, or with --public-url behind a proxy.";

export function PeopleTab() {
  return (
    <>
      <Notes color="yellow" notes={[useSession().data?.loopback && LOOPBACK]} />
      <SimpleGrid cols={{ base: 1, md: 3 }}>
        <PersonalLinks />
        <OpenLink />
        <Prolific />
      </SimpleGrid>
      <Mail />
      <OtherPanels />
      <Coverage />
      <Participants />
    </>
  );
}
