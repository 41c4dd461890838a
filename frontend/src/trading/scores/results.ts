import { api } from "../../api/client";
import type { MyResult, MyResults } from "../../api/schema";
import type { MarkKind } from "../../shared/chart/types";
import { percent, score } from "../../shared/format";
import { viewInWords } from "../../shared/kinds/words";
import { t } from "../../shared/language";
import { mine, useProfile } from "../session";

export type Forecaster = "forecast" | "crowd" | "mine" | "bots";

export const forecasters = (): { key: Forecaster; name: string; mark: MarkKind }[] => [
  { key: "forecast", name: t("Forecast"), mark: "person" },
  { key: "crowd", name: t("Price"), mark: "person" },
  { key: "mine", name: t("You"), mark: "me" },
  { key: "bots", name: t("Bots"), mark: "bot" },
];

/** The Brier score of always saying 50%. */
export const COIN_FLIP = 0.25;

export function useResults() {
  return api.useQuery("get", "/api/v1/me/{participant_id}/results", mine(useProfile()));
}

/** A market's forecast, or its closing price if it closed before forecasts were kept. */
export function headlineOf({ forecast, crowd }: MyResult) {
  return forecast === null ? { crowd } : { forecast };
}

/** What each said: the chance of yes or of the true option, or the number with its range. */
export function viewsInWords(result: MyResult): string[] {
  const { range, options, outcome, views } = result;
  const whole = range || outcome === "void";
  return forecasters().flatMap(({ key, name }) => {
    const view = (whole && views?.[key]) || result[key];
    if (view === null) return [];
    return options && !whole
      ? t("{who} gave it {chance}", { who: name, chance: percent(result[key]) })
      : t("{who} {view}", { who: name, view: viewInWords(result, view) });
  });
}

/** Scores are comparable only over the same markets, so the price stands in until all of them have a forecast. */
function scoresOf({
  mine,
  bots,
  crowd,
  forecast,
}: MyResults): Partial<Record<Forecaster, MyResults["mine"]>> {
  return {
    mine,
    bots,
    ...(forecast && forecast.markets >= (crowd?.markets ?? 0) ? { forecast } : { crowd }),
  };
}

export function scoreBars(results: MyResults) {
  const briers = Object.entries(scoresOf(results)).flatMap(([key, scored]) =>
    scored ? [[key, scored.brier] as const] : [],
  );
  const max = Math.max(COIN_FLIP, ...briers.map(([, brier]) => brier));
  return { values: Object.fromEntries(briers), max, format: score };
}

export function calibrations(results: MyResults) {
  return forecasters()
    .map(({ key, name, mark }) => ({
      name,
      mark,
      calibration: scoresOf(results)[key]?.calibration ?? [],
    }))
    .filter(({ calibration }) => calibration.length);
}
