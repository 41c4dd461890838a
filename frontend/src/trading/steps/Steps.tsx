import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Markdown } from "../../shared/Markdown";
import { useProfile } from "../session";
import { CardPage } from "../shell/CardPage";
import { Consent } from "./Consent";
import { Instructions } from "./Instructions";
import { PracticeQuestions } from "./PracticeQuestions";

/** Shows whatever the study asks for before trading. The server decides the step, and enforces it. */
export function Steps({ children }: { children: ReactNode }) {
  const { step, study, debrief_html } = useProfile();
  switch (step) {
    case "consent":
      return <Consent />;
    case "instructions":
      return <Instructions />;
    case "withdrawn":
      return (
        <CardPage eyebrow={study.name} title="You have withdrawn">
          <Text>Nothing more is asked of you. To have your data erased as well, contact the researcher.</Text>
          {debrief_html && <Markdown html={debrief_html} />}
        </CardPage>
      );
    case "excluded":
      return (
        <CardPage eyebrow={study.name} title="You are no longer in this study">
          <Text>If you think that this is a mistake, contact the researcher.</Text>
        </CardPage>
      );
    default:
      return <PracticeQuestions>{children}</PracticeQuestions>;
  }
}
