import { Button, Card, Code, Text } from "@mantine/core";
import { Link } from "react-router";
import { t } from "../../shared/language";
import { Markdown } from "../../shared/Markdown";
import { Empty } from "../../shared/states";
import { pageOf, useProfile } from "../session";
import { Page, Section } from "../shell/Page";
import { ExitQuestions } from "./ExitQuestions";

/** The exit questions, and after them the debrief and the completion code. */
export default function FinishPage() {
  const { id, step, can_finish, exit_questions, debrief_html, completion_code, completion_url } =
    useProfile();
  if (step !== "done") {
    return (
      <Page
        narrow
        title={t("Before you go")}
        lead={exit_questions.length > 0 && t("You may skip any question.")}
      >
        {step === "exit" || can_finish ? (
          <ExitQuestions />
        ) : (
          <Card>
            <Empty title={t("The study is still going")}>
              {t("Come back here once you have been through its markets.")}
            </Empty>
          </Card>
        )}
      </Page>
    );
  }
  return (
    <Page narrow title={t("Thank you for taking part")}>
      {debrief_html && (
        <Section title={t("About this study")}>
          <Markdown html={debrief_html} />
        </Section>
      )}
      {(completion_code || completion_url) && (
        <Section title={completion_code ? t("Your completion code") : t("One last step")}>
          {completion_code && (
            <Code fz="xl" p="sm" mr="auto" style={{ userSelect: "all" }}>
              {completion_code}
            </Code>
          )}
          {completion_url && (
            <Button component="a" href={completion_url} mr="auto">
              {completion_url.startsWith("https://app.prolific.com/")
                ? t("Return to Prolific")
                : t("Return to your panel")}
            </Button>
          )}
        </Section>
      )}
      <Text size="sm" c="dimmed">
        {t("Your link keeps working, so you can come back as the outcomes become known.")}
      </Text>
      <Button component={Link} to={pageOf(id, "results")} variant="default" mr="auto">
        {t("See your results")}
      </Button>
    </Page>
  );
}
