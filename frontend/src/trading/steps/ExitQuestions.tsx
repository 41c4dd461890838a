import { Card, Text } from "@mantine/core";
import { t } from "../../shared/language";
import { useProfile } from "../session";
import { Survey } from "./Survey";

export function ExitQuestions() {
  const { step } = useProfile();
  return (
    <Card>
      <Survey kind="exit">
        {step === "trading" && <Text size="sm">{t("Once you finish, you cannot trade any more.")}</Text>}
      </Survey>
    </Card>
  );
}
