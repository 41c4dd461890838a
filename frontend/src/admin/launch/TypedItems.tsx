import { Box, Button, FileButton, Group, Image, Stack, Text, TextInput } from "@mantine/core";
import { IconPhoto } from "@tabler/icons-react";
import { useEffect, useMemo } from "react";
import type { ModelDetail, NewItem } from "../../api/schema";
import { dateTime } from "../../shared/format";
import { pictureUrl } from "../../shared/Item";
import { notifyError } from "../../shared/states";
import { OutcomeField } from "../markets/OutcomeField";
import { TermsFields } from "../markets/TermsFields";
import { useDraft } from "../parts/forms/drafts";
import { ListEditor } from "../parts/forms/ListEditor";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";
import { AnswerFields } from "./AnswerFields";
import { type Answer, answerOf, asking, botsAnswer, optionsOf } from "./answers";
import { type OnPick, useReport } from "./picked";
import { uploadPicture } from "./pictures";

/** An item has the bots' `answer` until it is given its own. While its picture is on its way, `upload` is the key to it. */
type Typed = NewItem & { answer?: Answer; upload?: string };
type Bots = ModelDetail | undefined;

const BLANK: Typed = { question: "" };
const uploads = new Map<string | undefined, Promise<string>>();

const EXAMPLES = {
  yes_no: "Will it rain in Oslo on 1 May?",
  options: "Which city will be the wettest in May?",
  number: "How much rain will fall in Oslo in May?",
};

function isBegun({ answer, ...item }: Typed): boolean {
  return (!!answer && answer.kind !== "yes_no") || JSON.stringify(item) !== JSON.stringify(BLANK);
}

/** What the form shows of an item: its answer, the features that bots need for it, and a label that still fits. */
function settled({ answer: own, label }: Typed, bots: Bots) {
  const theirs = answerOf(bots?.outcomes);
  const answer = own ?? theirs;
  const fits = {
    yes_no: typeof label === "boolean",
    options: optionsOf(answer).includes(label as string),
    number: typeof label === "number",
  }[answer.kind];
  return {
    answer,
    features: botsAnswer(answer, theirs) ? bots?.features : undefined,
    label: fits ? label : null,
  };
}

/** The item with its picture, and without any values that were typed for another model or another kind. */
async function finished(typed: Typed, bots: Bots): Promise<NewItem> {
  const { upload, answer: _, ...item } = typed;
  const { answer, features, label } = settled(typed, bots);
  const kept = Object.entries(item.features ?? {}).filter(([name]) => features?.includes(name));
  const picture_id = (await uploads.get(upload)) ?? item.picture_id;
  return { ...item, ...asking(answer), label, picture_id, features: Object.fromEntries(kept) };
}

type Props = { bots: Bots; yesNoOnly: boolean; onChange: OnPick };

/** Questions typed one by one. */
export function TypedItems({ bots, yesNoOnly, onChange }: Props) {
  const [items, setItems] = useDraft<Typed[]>("typed items", [BLANK]);
  // A blank one among them must be filled or removed, since a refusal names a question by its place.
  const used = items.findLastIndex(isBegun) + 1;
  useReport(
    useMemo(() => {
      const begun = items.slice(0, used);
      const ready = async () => ({
        typed: await Promise.all(begun.map((item) => finished(item, bots))),
        table: null,
      });
      return { count: begun.length, ready };
    }, [items, used, bots]),
    onChange,
  );
  // This waits anew after each edit, so a picture joins the items as they are when it arrives.
  useEffect(() => {
    let current = true;
    for (const item of items.filter(({ upload }) => uploads.has(upload))) {
      const settle = (picture_id = item.picture_id) =>
        current &&
        setItems(items.map((each) => (each === item ? { ...item, picture_id, upload: undefined } : each)));
      uploads.get(item.upload)?.then(settle, () => settle());
    }
    return () => {
      current = false;
    };
  });
  return (
    <ListEditor noun="question" min={1} entries={items} blank={BLANK} onChange={setItems}>
      {(item, edit, place) => (
        <Question
          {...{ item, edit, bots, yesNoOnly }}
          label={items.length > 1 ? `Question ${place + 1}` : "Question"}
          required={place < used}
        />
      )}
    </ListEditor>
  );
}

type ItemProps = { item: Typed; bots: Bots; edit: (changes: Partial<Typed>) => void };

type QuestionProps = ItemProps & { yesNoOnly: boolean; label: string; required: boolean };

function Question({ item, edit, bots, yesNoOnly, ...field }: QuestionProps) {
  const { answer, features, label } = settled(item, bots);
  return (
    <Stack gap="xs">
      <TextInput
        {...field}
        placeholder={EXAMPLES[answer.kind]}
        value={item.question}
        onChange={(event) => edit({ question: event.target.value })}
      />
      <AnswerFields answer={answer} yesNoOnly={yesNoOnly} onChange={(answer) => edit({ answer })} />
      <Box maw="16rem">
        <OutcomeField
          label="True answer"
          none="Not known yet"
          asked={answer.kind === "number" ? { range: answer } : asking(answer)}
          value={typeof label === "boolean" ? (label ? "yes" : "no") : label}
          onChange={(given) => edit({ label: answer.kind === "yes_no" && given ? given === "yes" : given })}
        />
      </Box>
      {features && (
        <Columns min="9rem">
          {features.map((feature) => (
            <TextInput
              key={feature}
              size="xs"
              label={feature}
              value={String(item.features?.[feature] ?? "")}
              onChange={(event) => edit({ features: { ...item.features, [feature]: event.target.value } })}
            />
          ))}
        </Columns>
      )}
      {bots && !features && (
        <Text size="xs" c="dimmed">
          The bots were trained on other answers, so people trade this one alone.
        </Text>
      )}
      <Fold
        title="Description, picture and dates"
        summary={item.closes_at ? `Closes ${dateTime(item.closes_at)}` : ""}
      >
        <Details item={item} edit={edit} />
      </Fold>
    </Stack>
  );
}

function Details({ item, edit }: Omit<ItemProps, "bots">) {
  function upload(file: File) {
    const key = `${Date.now()} ${uploads.size}`;
    const running = uploadPicture(file);
    running.catch(notifyError);
    uploads.set(key, running);
    edit({ upload: key });
  }
  return (
    <>
      <TermsFields terms={item} edit={edit} />

      <Group gap="xs">
        {item.picture_id && (
          <Image src={pictureUrl(item.picture_id)} alt="The item's picture" h={64} w="auto" radius="sm" />
        )}
        <FileButton
          accept="image/*"
          inputProps={{ "aria-label": "Picture" }}
          onChange={(file) => file && upload(file)}
        >
          {(props) => (
            <Button
              {...props}
              variant="default"
              size="xs"
              loading={uploads.has(item.upload)}
              leftSection={<IconPhoto size={14} aria-hidden />}
            >
              {item.picture_id ? "Change the picture" : "Add a picture"}
            </Button>
          )}
        </FileButton>
      </Group>
    </>
  );
}
