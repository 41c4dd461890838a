import { Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import type { MarketView } from "../../api/schema";
import { dateTime } from "../../shared/format";
import { forecastOf, headline, priceOf } from "../../shared/kinds/words";
import { t } from "../../shared/language";
import { isOver } from "../markets/status";
import classes from "./market.module.css";

/** In a shorter market the countdown says it all. */
const DATED_FROM_MS = 3_600_000;

type Props = { question: string; market: MarketView; children: ReactNode };

/** The headline is the price while a market runs, and its forecast from the close on. */
export function Heading({ question, market, children }: Props) {
  const forecast = forecastOf(market);
  const view = forecast ?? priceOf(market);
  const { figure, caption } = view === null ? {} : headline(market, view);
  const { status, opened_at_ms, closes_at_ms } = market;
  const date = (closes_at_ms ?? 0) - (opened_at_ms ?? Infinity) > DATED_FROM_MS && dateTime(closes_at_ms);
  return (
    <div className={classes.heading}>
      <title>{question}</title>
      {figure && (
        <p className={classes.price} data-kind={market.range ? "number" : undefined}>
          <b data-testid={forecast === null ? "price" : "forecast"}>{figure}</b>{" "}
          {(forecast === null || Array.isArray(view)) && <span>{caption}</span>}{" "}
          {forecast !== null && t("final forecast")}
        </p>
      )}
      <Title order={1} data-long={question.length > 70 || undefined}>
        {question}
      </Title>
      <Text component="div" size="sm" c="dimmed" mt={6}>
        {children}
        {date && (isOver(status) ? t("Closed on {date}", { date }) : t("Closes on {date}", { date }))}
      </Text>
    </div>
  );
}
