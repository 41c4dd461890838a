import { Fieldset, NativeSelect, Stack, TagsInput, Text, Textarea, TextInput } from "@mantine/core";
import { MARKDOWN } from "../markets/TermsFields";
import { sentenceCase } from "../parts/display/words";
import { ListEditor } from "../parts/forms/ListEditor";
import { Toggle } from "../parts/forms/Toggle";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";
import type { Editing } from "./editing";

const LEGEND = { legend: { fontWeight: 600 } };

function summary(steps: Record<string, unknown>): string {
  const chosen = Object.keys(steps).filter((step) => steps[step]);
  return sentenceCase(chosen.join(", ") || "nothing");
}

type PageProps = Editing & { page: "consent" | "instructions" | "debrief"; description: string };

function PageText({ design, change, page, description }: PageProps) {
  return (
    <Textarea
      label={sentenceCase(page)}
      description={description}
      placeholder={MARKDOWN}
      autosize
      minRows={2}
      maxRows={14}
      value={design[page]}
      onChange={(event) => change({ [page]: event.target.value })}
    />
  );
}

function SurveyFields({ design, change, fixed, kind }: Editing & { kind: "entry" | "exit" }) {
  const field = `${kind}_questions` as const;
  return (
    <Fieldset
      variant="unstyled"
      legend={sentenceCase(`${kind} questions`)}
      disabled={fixed.includes(field)}
      miw={0}
      styles={LEGEND}
    >
      <ListEditor
        noun={`${kind} question`}
        entries={design[field]}
        blank={{ question: "", choices: [] }}
        onChange={(questions) => change({ [field]: questions })}
      >
        {({ question, choices }, edit) => (
          <Stack gap="xs">
            <TextInput
              label="Question"
              required
              value={question}
              onChange={(event) => edit({ question: event.target.value })}
            />
            <TagsInput
              label="Choices"
              description="Press Enter after each. With none, the answer is free text."
              splitChars={[]}
              value={choices}
              onChange={(choices) => edit({ choices })}
            />
          </Stack>
        )}
      </ListEditor>
    </Fieldset>
  );
}

export function BeforeFold(editing: Editing) {
  const { design, change, fixed } = editing;
  const steps = {
    consent: design.consent,
    "entry questions": design.entry_questions.length,
    instructions: design.instructions,
    practice: design.practice_market || design.practice_questions.length,
    "private forecast": design.private_forecast,
  };
  return (
    <Fold title="Before trading" summary={summary(steps)}>
      <PageText
        {...editing}
        page="consent"
        description="People must agree to it. The version and the time are recorded, and new wording is put to everyone again."
      />
      <SurveyFields {...editing} kind="entry" />
      <PageText {...editing} page="instructions" description="Shown once, before the markets." />
      <Toggle
        label="Practice market"
        description="A minute of learning by doing, which people can skip."
        value={design.practice_market}
        onChange={(practice_market) => change({ practice_market })}
      />
      <Toggle
        label="Private forecast"
        description="People state a probability for each item before they first see its price."
        disabled={fixed.includes("private_forecast")}
        value={design.private_forecast}
        onChange={(private_forecast) => change({ private_forecast })}
      />
      <Fieldset
        variant="unstyled"
        legend="Practice questions"
        disabled={fixed.includes("practice_questions")}
        miw={0}
        styles={LEGEND}
      >
        <Text size="xs" c="dimmed" mb="xs" mt={-8}>
          Good answers earn reputation, and so larger stakes, before any market has resolved.
        </Text>
        <ListEditor
          noun="practice question"
          entries={design.practice_questions}
          blank={{ question: "", answer: true }}
          onChange={(practice_questions) => change({ practice_questions })}
        >
          {({ question, answer }, edit) => (
            <Columns>
              <TextInput
                label="Question"
                required
                value={question}
                onChange={(event) => edit({ question: event.target.value })}
              />
              <NativeSelect
                label="Right answer"
                data={["Yes", "No"]}
                value={answer ? "Yes" : "No"}
                onChange={(event) => edit({ answer: event.target.value === "Yes" })}
              />
            </Columns>
          )}
        </ListEditor>
      </Fieldset>
    </Fold>
  );
}

export function AfterFold(editing: Editing) {
  const { design } = editing;
  return (
    <Fold
      title="After trading"
      summary={summary({ "exit questions": design.exit_questions.length, debrief: design.debrief })}
    >
      <SurveyFields {...editing} kind="exit" />
      <PageText {...editing} page="debrief" description="Shown on the last page." />
    </Fold>
  );
}
