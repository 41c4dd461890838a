import { Progress } from "@mantine/core";
import type { ProjectedMarket } from "../../api/schema";
import { Countdown } from "../../shared/Countdown";
import { percent } from "../../shared/format";
import { pictureUrl } from "../../shared/Item";
import { Standing } from "../../shared/kinds/Standing";
import { forecastOf, outcomeInWords, priceOf } from "../../shared/kinds/words";
import { plural, t } from "../../shared/language";
import { dotted } from "../parts/display/words";
import classes from "./MarketTile.module.css";

/** A longer question gets smaller letters, so that it takes about the same room and is never cut. */
const CHARACTERS_AT_FULL_SIZE = 80;

/** `options` is how many of the leading options it has room for. */
export function MarketTile({ market, options }: { market: ProjectedMarket; options: number }) {
  const { question, picture_id, forecast, status, closes_at, outcome } = market;
  const view = forecastOf(market) ?? priceOf(market);
  const scale = Math.min(1, Math.sqrt(CHARACTERS_AT_FULL_SIZE / question.length));
  return (
    <article className={classes.tile}>
      <div className={classes.item}>
        <h2 style={{ fontSize: `${(Array.isArray(view) ? 1.25 : 1.5) * scale}em` }}>{question}</h2>
        {picture_id && <img src={pictureUrl(picture_id)} alt={t("What the question asks about")} />}
      </div>
      {Array.isArray(view) && (
        <div className={market.range ? classes.number : classes.options}>
          <Standing asked={market} view={view} outcome={outcome} most={options} />
        </div>
      )}
      <div className={classes.figures} data-small={Array.isArray(view) || undefined}>
        {Array.isArray(view) ? (
          <Facts market={market} />
        ) : (
          <span className={classes.price}>
            {view === null ? <small>{t("The price is hidden")}</small> : percent(view)}
            {view !== null && <small> {forecast === null ? t("chance of yes") : t("forecast of yes")}</small>}
          </span>
        )}
        <span className={classes.state} data-outcome={sideOf(market)}>
          {status === "open" && closes_at ? (
            <Countdown until={closes_at} />
          ) : (
            (outcomeOf(market) ?? statusInWords(status))
          )}
        </span>
      </div>
      {typeof view === "number" && (
        <Progress value={view * 100} size="0.6em" radius="xl" transitionDuration={400} aria-hidden />
      )}
      {!Array.isArray(view) && <Facts market={market} />}
    </article>
  );
}

function Facts({ market }: { market: ProjectedMarket }) {
  const { prices, forecast, price, opening_price, traders } = market;
  // A list or a curve leaves no room for the market's past.
  const facts = prices
    ? [forecast === null ? t("Prices") : t("Your forecast")]
    : [
        opening_price !== null && t("Opened at {price}", { price: percent(opening_price) }),
        forecast !== null && t("Closed at {price}", { price: percent(price) }),
      ];
  return (
    <p className={classes.facts}>
      {dotted(...facts, traders && plural(traders, "{count} person traded", "{count} people traded"))}
    </p>
  );
}

/** Yes and no have colours of their own, which an option of the same name does not take. */
export function sideOf({ options, outcome }: ProjectedMarket) {
  return options || typeof outcome === "number" ? undefined : outcome;
}

export function outcomeOf(market: ProjectedMarket): string | null {
  const side = sideOf(market);
  if (market.outcome === null) return null;
  if (!side) return outcomeInWords(market, market.outcome);
  return side === "void" ? t("Void") : side === "yes" ? t("Yes") : t("No");
}

function statusInWords(status: ProjectedMarket["status"]): string {
  if (status === "pending") return t("Not open yet");
  return status === "open" ? t("Open") : status === "paused" ? t("Paused") : t("Closed");
}
