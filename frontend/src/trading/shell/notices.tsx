import { Alert, Button, Group, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconFlag, IconSpeakerphone } from "@tabler/icons-react";
import { useEffect } from "react";
import { Link } from "react-router";
import { queryClient } from "../../api/client";
import type { Profile } from "../../api/schema";
import { answerOf } from "../../shared/kinds/words";
import { t } from "../../shared/language";
import { Prose } from "../../shared/Prose";
import { hasTraded, isOver } from "../markets/status";
import { pageOf, profileQuery, useLive, useProfile } from "../session";
import classes from "./Shell.module.css";

const troubles = () => ({
  silent: t("The server is not answering. Still trying… Prices may be out of date."),
  offline: t("Connection lost. Reconnecting… Prices may be out of date."),
  refused: t("You were signed out. Open your link again to go on."),
});

export function ConnectionNotice() {
  const connection = useLive((live) =>
    live.connection === "online" && live.silent ? "silent" : live.connection,
  );
  return (
    <div role="status" className={classes.offline}>
      {connection !== "online" && connection !== "connecting" && (
        <Text bg="yellow.2" c="black" size="sm" fw={500} ta="center" px="md" py={6}>
          {troubles()[connection]}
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
      closeButtonLabel={t("Dismiss the announcement")}
      onClose={() => dismiss(latest.sent_at)}
    >
      <Prose size="sm">{latest.text}</Prose>
    </Alert>
  );
}

function lastStep({ step, can_finish, completion_code, completion_url, debrief }: Profile): string[] {
  if (step === "exit") return [t("Trading is over. There is one last step."), t("Finish the study")];
  if (can_finish)
    return [t("You have answered every question. Keep trading, or finish now."), t("Finish the study")];
  if (completion_code) return [t("You have finished. Thank you."), t("Get your completion code")];
  if (completion_url) return [t("You have finished. Thank you."), t("Go back to your panel")];
  return debrief ? [t("You have finished. Thank you."), t("Read the debrief")] : [];
}

/** Points to the last step without taking anyone away from the result that they are reading. */
export function FinishPrompt() {
  const profile = useProfile();
  const { id } = profile;
  const answeredAll = useLive(
    ({ markets }) =>
      markets.size > 0 &&
      [...markets.values()].every(
        ({ status, holding }) =>
          isOver(status) || status === "pending" || holding.probability !== null || hasTraded(holding),
      ),
  );
  // In a later wave everything may have been answered before, so any new answer can be the one that counts.
  const awaited = profile.later_wave && !profile.can_finish;
  const answers = useLive(({ markets }) =>
    awaited
      ? [...markets.values()].map(({ holding }) => `${holding.orders} ${answerOf(holding)}`).join()
      : "",
  );
  // One's own last answer may open the way out, and no frame says so.
  useEffect(() => {
    if (answeredAll || answers) queryClient.invalidateQueries(profileQuery(id));
  }, [answeredAll, answers, id]);

  const [text, label] = lastStep(profile);
  if (!text) return null;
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
