import { Text } from "@mantine/core";
import { t } from "../../shared/language";
import { useProfile } from "../session";
import { CardPage } from "../shell/CardPage";
import { Survey } from "./Survey";

export default function EntryQuestions() {
  return (
    <CardPage eyebrow={useProfile().study.name} title={t("Before you begin")}>
      <Text c="dimmed">{t("You may skip any question.")}</Text>
      <Survey kind="entry" />
    </CardPage>
  );
}
