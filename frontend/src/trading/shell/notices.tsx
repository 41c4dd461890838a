import { Alert, Button, Group, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconFlag, IconSpeakerphone } from "@tabler/icons-react";
import { Link } from "react-router";
import type { Profile } from "../../api/schema";
import { Prose } from "../../shared/Prose";
import { pageOf, useBoard, useProfile } from "../session";
import classes from "./Shell.module.css";

const TROUBLE = {
  offline: "Connection lost. Reconnecting… Prices may be out of date.",
  refused: "You were signed out. Open your link again to go on.",
};

export function LinkNotice() {
  const link = useBoard((board) => board.link);
  return (
    <div role="status" className={classes.offline}>
      {(link === "offline" || link === "refused") && (
        <Text bg="yellow.2" c="black" size="sm" fw={500} ta="center" px="md" py={6}>
          {TROUBLE[link]}
        </Text>
      )}
    </div>
  );
}

export function newestFirst({ announcements }: Profile) {
  return announcements.toSorted((a, b) => Date.parse(b.sent_at) - Date.parse(a.sent_at));
}

/** The latest announcement, until it is dismissed. All of them stay on the study's page. */
export function Announcement() {
  const profile = useProfile();
  const [dismissed, dismiss] = useLocalStorage({
    key: `dismissed:${profile.id}`,
    getInitialValueInEffect: false,
  });
  const [latest] = newestFirst(profile);
  if (!latest || latest.sent_at === dismissed) return null;
  return (
    <Alert
      color="yellow"
      icon={<IconSpeakerphone aria-hidden />}
      withCloseButton
      closeButtonLabel="Dismiss the announcement"
      onClose={() => dismiss(latest.sent_at)}
    >
      <Prose size="sm">{latest.text}</Prose>
    </Alert>
  );
}

/** Points to the last step without taking anyone away from the result that they are reading. */
export function FinishPrompt() {
  const { id, step, completion_code, debrief } = useProfile();
  if (step !== "exit" && !(step === "done" && (completion_code || debrief))) return null;
  const [text, label] =
    step === "exit"
      ? ["Trading is over. There is one last step.", "Finish the study"]
      : ["You have finished. Thank you.", completion_code ? "Get your completion code" : "Read the debrief"];
  return (
    <Alert icon={<IconFlag aria-hidden />} styles={{ wrapper: { alignItems: "center" } }}>
      <Group justify="space-between" gap="xs">
        {text}
        <Button component={Link} to={pageOf(id, "finish")} size="xs">
          {label}
        </Button>
      </Group>
    </Alert>
  );
}
