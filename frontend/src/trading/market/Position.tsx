import { Text } from "@mantine/core";
import type { MarketView } from "../../api/schema";
import { credits } from "../../shared/format";
import { type Asked, answerOf, leading, viewInWords } from "../../shared/kinds/words";
import { plural, sentences, t } from "../../shared/language";
import { listFormat } from "../../shared/language/formats";
import { Section } from "../shell/Page";
import { autopilotReport } from "../ticket/Autopilot";
import { Outcomes } from "../ticket/Outcomes";
import { gainsOf } from "../ticket/orders";

/** From the shares of no and then yes, or of each option or bin. */
export function sharesHeld({ options, range }: Asked, shares: (number | null)[]): string {
  const counts = shares.map((held) => held ?? 0);
  const held = leading(counts).filter((place) => counts[place]);
  if (!held.length) return t("no shares");
  if (range) return t("shares in your curve");
  if (held.length > 2) return plural(held.length, "shares in {count} option", "shares in {count} options");
  const names = options ?? [t("NO"), t("YES")];
  return listFormat().format(
    held.map((place) =>
      plural(counts[place] ?? 0, "{count} {name} share", "{count} {name} shares", {
        name: names[place] ?? "",
      }),
    ),
  );
}

export function Position({ market }: { market: MarketView }) {
  const { holding } = market;
  const { cash_micros } = holding;
  const answer = answerOf(holding);
  const report = autopilotReport(holding);
  return (
    <Section title={t("Your position")}>
      {cash_micros !== null && <Outcomes asked={market} answer={answer} gains={gainsOf(holding)} />}
      <Text size="sm" c="dimmed">
        {sentences(
          answer !== null && t("You last said {view}.", { view: viewInWords(market, answer) }),
          cash_micros !== null &&
            t("You hold {shares}, and have {amount} credits left.", {
              shares: sharesHeld(market, holding.shares ?? [holding.no, holding.yes]),
              amount: credits(cash_micros),
            }),
        )}
      </Text>
      {report && <Text size="sm">{report}</Text>}
    </Section>
  );
}
