import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { MarkIcon } from "../../shared/chart/Legend";
import { rich, t } from "../../shared/language";
import { pageOf, profileQuery, useLastParticipant } from "../session";
import { CardPage } from "../shell/CardPage";
import { FreshLink } from "./FreshLink";

export function Landing() {
  const story = [
    [
      "bot",
      rich("<b>Bots go first.</b> They learned from past cases, and set the opening price of each question."),
    ],
    ["me", rich("<b>You say what you think.</b> One slider turns your probability into a trade.")],
    [
      "person",
      rich("<b>The forecast joins you all.</b> It weighs people and bots by how well they have done."),
    ],
  ] as const;
  return (
    <CardPage title={t("People and bots, forecasting together")}>
      <WayBack />
      <Stack gap="sm" my="xs">
        {story.map(([kind, text]) => (
          <Group key={kind} wrap="nowrap" align="baseline" gap="sm">
            <MarkIcon kind={kind} />
            <Text>{text}</Text>
          </Group>
        ))}
      </Stack>
      <Text c="dimmed">
        {t("To take part, open the link or scan the code that your researcher gave you.")}
      </Text>
      <FreshLink />
      <Button component={Link} to="/admin" variant="default" mr="auto">
        {t("Sign in as a researcher")}
      </Button>
    </CardPage>
  );
}

/** Someone who comes back by typing the site's address needs no link while their browser is still signed in. */
function WayBack() {
  const [id] = useLastParticipant();
  const { data: profile, isError } = useQuery({ ...profileQuery(id), enabled: !!id });
  if (!profile || isError || profile.step === "withdrawn" || profile.step === "excluded") return null;
  return (
    <Button component={Link} to={pageOf(id)} state="arrived" size="md">
      {t("Continue as {name}", { name: profile.pseudonym })}
    </Button>
  );
}

export function NotFound() {
  return (
    <CardPage title={t("There is no such page")}>
      <Text>
        {rich("Check that the whole link was copied, or go to the <link>front page</link>.", {
          link: <Anchor component={Link} to="/" />,
        })}
      </Text>
    </CardPage>
  );
}
