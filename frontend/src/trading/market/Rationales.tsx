import { Stack, Text } from "@mantine/core";
import { useEffect } from "react";
import { api } from "../../api/client";
import { viewInWords } from "../../shared/kinds/words";
import { rich, t } from "../../shared/language";
import { Prose } from "../../shared/Prose";
import { Empty, Loaded } from "../../shared/states";
import { mine, useLive, useProfile } from "../session";

function author(name: string | null, view: string | false) {
  if (!view) return <b>{name ?? t("You")}</b>;
  return name ? rich("<b>{name}</b> said {view}", { name, view }) : rich("<b>You</b> said {view}", { view });
}

export function Rationales({ id }: { id: string }) {
  const request = mine(useProfile(), { market_id: id });
  const rationales = api.useQuery(
    "get",
    "/api/v1/me/{participant_id}/markets/{market_id}/rationales",
    request,
    {
      refetchInterval: 10_000,
    },
  );
  const orders = useLive((live) => live.markets.get(id)?.holding.orders);
  const options = useLive((live) => live.markets.get(id)?.options);
  const range = useLive((live) => live.markets.get(id)?.range);
  const { refetch } = rationales;
  useEffect(() => {
    if (orders) refetch();
  }, [orders, refetch]);

  return (
    <Loaded query={rationales}>
      {(written) =>
        written.length ? (
          <Stack gap="sm">
            {written.map(({ pseudonym, is_me, probability, probabilities, text, written_at }) => (
              <div key={pseudonym + written_at}>
                <Text size="xs" c="dimmed">
                  {author(
                    is_me ? null : pseudonym,
                    probability !== null && viewInWords({ options, range }, probabilities ?? probability),
                  )}
                </Text>
                <Prose size="sm">{text}</Prose>
              </div>
            ))}
          </Stack>
        ) : (
          <Empty title={t("No one has given a reason yet")}>
            {t("You can add yours when you say what you think.")}
          </Empty>
        )
      }
    </Loaded>
  );
}
