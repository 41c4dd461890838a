import { Alert, Button, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client";
import type { Practice } from "../../api/schema";
import { percent, score } from "../../shared/format";
import { rich, t } from "../../shared/language";
import { ErrorState } from "../../shared/states";
import { adoptProfile, mine, useProfile } from "../session";
import { CardPage } from "../shell/CardPage";
import { ChanceInput } from "../ticket/yesno/ChanceInput";

/** Asks each practice question in turn, holding on its answer, and then shows its children. */
export function PracticeQuestions({ children }: { children: ReactNode }) {
  const { step, practice_questions: questions } = useProfile();
  const [held, setHeld] = useState<number>();
  const next =
    step === "practice_questions" ? questions.find(({ probability }) => probability === null) : null;
  const question = questions.find(({ number }) => number === held) ?? next;
  if (!question) return children;
  return (
    <CardPage
      eyebrow={t("Practice question {number} of {total}", {
        number: questions.indexOf(question) + 1,
        total: questions.length,
      })}
      title={question.question}
    >
      <Question key={question.number} question={question} hold={setHeld} />
    </CardPage>
  );
}

function Question({ question, hold }: { question: Practice; hold(number?: number): void }) {
  const profile = useProfile();
  const [probability, setProbability] = useState<number | null>(null);
  const answer = api.useMutation("post", "/api/v1/me/{participant_id}/practice-questions/{number}", {
    onSuccess: adoptProfile,
  });

  if (question.answer !== null) {
    const chance = percent(question.probability);
    return (
      <>
        <Alert>
          {question.answer
            ? rich("The answer is <b>yes</b>. You said {chance}.", { chance })
            : rich("The answer is <b>no</b>. You said {chance}.", { chance })}{" "}
          {profile.allowed.reputation &&
            t("Your reputation is now {reputation}.", { reputation: score(profile.reputation, 2) })}
        </Alert>
        <Button autoFocus mr="auto" onClick={() => hold(undefined)}>
          {t("Continue")}
        </Button>
      </>
    );
  }
  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (probability === null) return;
        hold(question.number);
        answer.mutate({ ...mine(profile, { number: question.number }), body: { probability } });
      }}
    >
      {profile.allowed.reputation && (
        <Text size="sm" c="dimmed">
          {t(
            "Being confident and right raises your reputation, and with it your stakes in the real markets.",
          )}
        </Text>
      )}
      <ChanceInput value={probability} onChange={setProbability} />
      {answer.error && <ErrorState error={answer.error} />}
      <Button type="submit" mr="auto" disabled={probability === null} loading={answer.isPending}>
        {t("Answer")}
      </Button>
    </Stack>
  );
}
