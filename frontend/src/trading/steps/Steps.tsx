import { Text } from "@mantine/core";
import { lazy, type ReactNode } from "react";
import { t } from "../../shared/language";
import { Markdown } from "../../shared/Markdown";
import { useProfile } from "../session";
import { CardPage } from "../shell/CardPage";
import { Instructions } from "./Instructions";
import { PracticeQuestions } from "./PracticeQuestions";

const Consent = lazy(() => import("./Consent"));
const EntryQuestions = lazy(() => import("./EntryQuestions"));

/** Shows whatever the study asks for before trading. The server decides the step, and enforces it. */
export function Steps({ children }: { children: ReactNode }) {
  const { step, study, debrief_html } = useProfile();
  switch (step) {
    case "consent":
      return <Consent />;
    case "entry_questions":
      return <EntryQuestions />;
    case "instructions":
      return <Instructions />;
    case "withdrawn":
      return (
        <CardPage eyebrow={study.name} title={t("You have withdrawn")}>
          <Text>
            {t("Nothing more is asked of you. To have your data erased as well, contact the researcher.")}
          </Text>
          {debrief_html && <Markdown html={debrief_html} />}
        </CardPage>
      );
    case "excluded":
      return (
        <CardPage eyebrow={study.name} title={t("You are no longer in this study")}>
          <Text>{t("If you think that this is a mistake, contact the researcher.")}</Text>
        </CardPage>
      );
    default:
      return <PracticeQuestions>{children}</PracticeQuestions>;
  }
}
