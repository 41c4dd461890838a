import { Button, Radio, Stack, Textarea } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import type { ReactNode } from "react";
import { api } from "../../api/client";
import { t } from "../../shared/language";
import { ErrorState } from "../../shared/states";
import { adoptProfile, mine, useProfile } from "../session";

const PATHS = {
  entry: "/api/v1/me/{participant_id}/entry-questions",
  exit: "/api/v1/me/{participant_id}/finish",
} as const;

/** The entry or the exit questions. Answers outlast a reload, and the `children` go above the button. */
export function Survey({ kind, children }: { kind: keyof typeof PATHS; children?: ReactNode }) {
  const profile = useProfile();
  const [given, setGiven, forget] = useSessionStorage<Record<number, string>>({
    key: `${kind}:${profile.id}`,
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const send = api.useMutation("post", PATHS[kind], {
    onSuccess(next) {
      adoptProfile(next);
      forget();
    },
  });
  const questions = profile[`${kind}_questions`];
  const answers = questions.map((_, number) => given[number] ?? "");

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        send.mutate({ ...mine(profile), body: { answers } });
      }}
    >
      <Stack gap="lg">
        {questions.map(({ question, choices }, number) => {
          const field = { label: question, size: "md", value: answers[number] } as const;
          const answer = (text: string) => setGiven({ ...given, [number]: text });
          return choices.length ? (
            <Radio.Group key={question} {...field} onChange={answer}>
              <Stack gap="xs" mt="xs">
                {choices.map((choice) => (
                  <Radio key={choice} size="sm" value={choice} label={choice} />
                ))}
              </Stack>
            </Radio.Group>
          ) : (
            <Textarea
              key={question}
              {...field}
              rows={3}
              maxLength={5000}
              onChange={(event) => answer(event.currentTarget.value)}
            />
          );
        })}
        {children}
        {send.error && <ErrorState error={send.error} />}
        <Button type="submit" mr="auto" loading={send.isPending}>
          {kind === "entry" ? t("Continue") : t("Finish")}
        </Button>
      </Stack>
    </form>
  );
}
