import { Button, Group, List, Text } from "@mantine/core";
import { Link } from "react-router";
import { dateTime } from "../../shared/format";
import { plural, t } from "../../shared/language";
import { Markdown } from "../../shared/Markdown";
import { Prose } from "../../shared/Prose";
import { MailSection } from "../joining/MailSection";
import { pageOf, useProfile } from "../session";
import { PaySection } from "../steps/Pay";
import { Withdraw } from "../steps/Withdraw";
import { newestFirst } from "./notices";
import { Page, Section } from "./Page";

export default function AboutPage() {
  const profile = useProfile();
  const { id, study, pseudonym, allowed, has_bots, simulated_people, instructions, consent } = profile;
  return (
    <Page
      narrow
      title={study.name}
      lead={t("Other participants know you only as {name}.", { name: pseudonym })}
    >
      {instructions && (
        <Section title={t("Instructions")}>
          <Markdown html={profile.instructions_html} />
        </Section>
      )}
      <PaySection />
      <Section title={t("How it works")}>
        <List spacing={6} pr="md">
          <List.Item>
            {profile.kinds.join() === "yes_no"
              ? t("Each market asks a yes-or-no question. Its price is the chance of yes.")
              : t("Each market asks one question. The price of an answer is its chance.")}
          </List.Item>
          <List.Item>
            {t("You have a separate stake of credits in each. You keep what you do not spend.")}
          </List.Item>
          <List.Item>
            {t("You gain by moving the price toward the right answer, and lose by moving it away.")}
          </List.Item>
          {has_bots && (
            <List.Item>
              {t("Bots trained on past cases trade too, and push back if they disagree.")}
            </List.Item>
          )}
          {profile.has_sources && (
            <List.Item>{t("Other computer models trade too, each as a bot under its own name.")}</List.Item>
          )}
          {simulated_people > 0 && (
            <List.Item>
              {plural(
                simulated_people,
                "There is also {count} simulated person, always marked as such.",
                "There are also {count} simulated people, always marked as such.",
              )}
            </List.Item>
          )}
          {allowed.reputation && (
            <List.Item>
              {t("Good results raise your reputation, which enlarges your later stakes.")}
            </List.Item>
          )}
        </List>
        <Button component={Link} to={pageOf(id, "practice")} variant="light" mr="auto">
          {t("Try a practice market")}
        </Button>
      </Section>
      {profile.announcements.length > 0 && (
        <Section title={t("Announcements")}>
          {newestFirst(profile).map(({ text, sent_at }) => (
            <div key={sent_at}>
              <Text size="xs" c="dimmed">
                {dateTime(sent_at)}
              </Text>
              <Prose>{text}</Prose>
            </div>
          ))}
        </Section>
      )}
      {consent && (
        <Section title={t("What you agreed to")}>
          <Markdown html={profile.consent_html} small />
        </Section>
      )}
      <MailSection />
      <Section title={t("Leaving")}>
        <Text size="sm">{t("You may withdraw at any time, without giving a reason.")}</Text>
        <Group>
          <Withdraw label={t("Withdraw from the study")} />
        </Group>
      </Section>
    </Page>
  );
}
