import { memo } from "react";
import { Link } from "react-router";
import type { MarketView, MyMarket } from "../../api/schema";
import { percent, signedCredits } from "../../shared/format";
import { pictureUrl } from "../../shared/Item";
import { Standing } from "../../shared/kinds/Standing";
import { answerOf, forecastOf, headline, priceOf, viewInWords } from "../../shared/kinds/words";
import { phrases, t } from "../../shared/language";
import { pageOf, useMarket } from "../session";
import classes from "./markets.module.css";
import { hasAnswered, StatusLabel } from "./status";

// A hundred of these follow the price feed at once, so they are plain elements, each subscribed on its own.
export const MarketCard = memo(function MarketCard({ item, me }: { item: MyMarket; me: string }) {
  return (
    <li>
      <Link to={pageOf(me, `markets/${item.id}`)} className={classes.card}>
        {item.picture_id && <img src={pictureUrl(item.picture_id)} alt="" loading="lazy" />}
        <span className={classes.question}>{item.question}</span>
        <Live item={item} />
      </Link>
    </li>
  );
});

function Live({ item }: { item: MyMarket }) {
  // One that finished long ago is not on the socket, and the list says all there is of it.
  const market = useMarket(item.id);
  const shown = market ?? item;
  const { forecast } = shown;
  const view = forecastOf(shown) ?? priceOf(shown);
  const chance = typeof view === "number" ? view : null;
  return (
    <>
      {chance !== null && (
        <span className={classes.price}>
          {percent(chance)}
          {forecast !== null && <small>{t("forecast")}</small>}
        </span>
      )}
      {Array.isArray(view) ? (
        <div className={classes.standing}>
          {forecast !== null && <small>{t("Forecast")}</small>}
          <Standing asked={shown} view={view} outcome={shown.outcome} />
        </div>
      ) : (
        <span className={classes.meter}>{chance !== null && <span style={{ scale: `${chance} 1` }} />}</span>
      )}
      <span className={classes.foot}>
        <StatusLabel market={shown} />
        <Mine item={item} market={market} />
      </span>
    </>
  );
}

function Mine({ item, market }: { item: MyMarket; market?: MarketView }) {
  const { status } = market ?? item;
  const holding = market?.holding;
  if (!(market ? hasAnswered(market) : item.traded || (item.price === null && item.last_forecast !== null))) {
    return status === "open" ? <span data-todo>{t("Not traded yet")}</span> : <span>{t("Not traded")}</span>;
  }
  const paid = holding?.payout_micros == null ? null : holding.payout_micros - holding.stake_micros;
  const profit = holding ? paid : item.profit_micros;
  if (profit !== null) return <b>{signedCredits(profit)}</b>;
  const view = holding ? answerOf(holding) : (item.last_forecasts ?? item.last_forecast);
  const answer = view !== null && (item.range ? headline(item, view).figure : viewInWords(item, view));
  return (
    <span>
      {phrases(
        answer ? t("You said {answer}", { answer }) : t("Traded"),
        holding?.autopilot && t("autopilot on"),
      )}
    </span>
  );
}
