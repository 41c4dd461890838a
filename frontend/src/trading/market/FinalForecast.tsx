import type { MarketView } from "../../api/schema";
import { Standing } from "../../shared/kinds/Standing";
import { t } from "../../shared/language";
import { Section } from "../shell/Page";

/** The whole forecast of a market of options or a number that is over, of which its headline is one figure. */
export function FinalForecast({ market }: { market: MarketView }) {
  const view = market.forecasts ?? market.prices;
  if (!view) return null;
  return (
    <Section title={market.forecasts ? t("The final forecast") : t("The closing prices")}>
      <Standing asked={market} view={view} outcome={market.outcome} most={view.length} />
    </Section>
  );
}
