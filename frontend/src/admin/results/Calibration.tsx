import type { ForecastScores } from "../../api/schema";
import { CurveChart } from "../parts/CurveChart";
import { Section } from "../parts/Page";

export function Calibration({ forecasts }: { forecasts: Pick<ForecastScores, "name" | "calibration">[] }) {
  const curves = forecasts.map(({ name, calibration }) => ({
    label: name,
    points: calibration.map(({ forecast, observed, items }) => ({ x: forecast, y: observed, weight: items })),
  }));
  return (
    <Section title="Calibration" hint="On the diagonal, 70% means 70%. Larger dots hold more items.">
      <CurveChart curves={curves} xLabel="Forecast" yLabel="Turned out yes" diagonal />
    </Section>
  );
}
