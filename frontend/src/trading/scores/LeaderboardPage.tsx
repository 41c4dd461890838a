import { Card, Table } from "@mantine/core";
import { IconTrophy } from "@tabler/icons-react";
import { api } from "../../api/client";
import type { Place } from "../../api/schema";
import { count, signedCredits } from "../../shared/format";
import { t } from "../../shared/language";
import { signedPoints } from "../../shared/points";
import { Empty, Loaded } from "../../shared/states";
import { mine, useProfile } from "../session";
import { Page } from "../shell/Page";

const leads = () => ({
  accuracy: t(
    "Points for accuracy in resolved markets: the nearer your probability to the answer, the more. Being first is no help.",
  ),
  trading: t("Credits won in resolved markets, as if everyone had the same stake."),
});

export default function LeaderboardPage() {
  const live = api.useQuery("get", "/api/v1/me/{participant_id}/leaderboard", mine(useProfile()));
  return (
    <Page narrow title={t("Leaderboard")} lead={live.data && leads()[live.data.ranked_by]}>
      <Card p={{ base: "xs", sm: "lg" }}>
        <Loaded query={live}>
          {({ places, ranked_by }) =>
            places.length ? (
              <Places places={places} unit={ranked_by === "accuracy" ? t("Points") : t("Credits")} />
            ) : (
              <Empty title={t("No one has scored yet")} icon={<IconTrophy />}>
                {t("The ranking starts when the first market is resolved.")}
              </Empty>
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}

function Places({ places, unit }: { places: Place[]; unit: string }) {
  return (
    <Table verticalSpacing="sm" borderColor="var(--line)">
      <Table.Thead c="dimmed" fz="xs">
        <Table.Tr>
          <Table.Th w={40}>{t("Rank")}</Table.Th>
          <Table.Th>{t("Forecaster")}</Table.Th>
          <Table.Th ta="right" visibleFrom="xs">
            {t("Markets")}
          </Table.Th>
          <Table.Th ta="right">{unit}</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {places.map(({ rank, pseudonym, is_me, markets, points, profit_micros }) => (
          <Table.Tr key={pseudonym} bg={is_me ? "var(--page)" : undefined} fw={is_me ? 650 : undefined}>
            <Table.Td>{rank}</Table.Td>
            <Table.Td>{is_me ? t("{name} (you)", { name: pseudonym }) : pseudonym}</Table.Td>
            <Table.Td ta="right" visibleFrom="xs">
              {count(markets)}
            </Table.Td>
            <Table.Td ta="right">
              {points === null ? signedCredits(profit_micros) : signedPoints(points)}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
