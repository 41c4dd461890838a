import { SimpleGrid } from "@mantine/core";
import { useSession } from "../account/session";
import { Notes } from "../parts/Notes";
import { OpenLink } from "./OpenLink";
import { Participants } from "./Participants";
import { PersonalLinks } from "./PersonalLinks";
import { Prolific } from "./Prolific";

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
      <Participants />
    </>
  );
}
