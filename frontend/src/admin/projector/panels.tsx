import type { Projection } from "../../api/schema";
import { Countdown } from "../../shared/Countdown";
import { signedCredits } from "../../shared/format";
import { forecastOf, viewInWords } from "../../shared/kinds/words";
import { rich, t } from "../../shared/language";
import { signedPoints } from "../../shared/points";
import { QrCode } from "../parts/display/QrCode";
import { MarketTile, outcomeOf, sideOf } from "./MarketTile";
import classes from "./ProjectorPage.module.css";

const MAX_TILES = 6;
const MAX_PLACES = 5;

const isOver = (status: Projection["status"]) => status === "ended" || status === "closed";

const joinedInWords = (joined: number) => t("{joined} joined", { joined });

function JoinCode({ link, size }: { link: string; size: string }) {
  return (
    <>
      <h2>{t("Scan to join")}</h2>
      <QrCode link={link} size={size} />
      <span>{link.replace(/^https?:\/\//, "")}</span>
    </>
  );
}

/** Before the first market, the whole screen is for getting people in. */
export function Lobby({ open_link, status, opens_at, joined }: Projection) {
  const when =
    status === "scheduled" && opens_at
      ? rich("Opens in {time}", { time: <Countdown until={opens_at} /> })
      : t("Opens soon");
  return (
    <section className={`${classes.panel} ${classes.join} ${classes.lobby}`}>
      {open_link && !isOver(status) && <JoinCode link={open_link} size="min(50dvh, 70vw)" />}
      <b>
        {joinedInWords(joined)} · {isOver(status) ? t("Closed") : when}
      </b>
    </section>
  );
}

/** The open markets, with the latest outcome under them; between rounds and at the end, the outcomes alone. */
export function MarketsPanel({ current, finished }: Projection) {
  const shown = (current.length ? current : finished).slice(0, MAX_TILES);
  const reveal = current.length > 0 && finished.find(({ outcome }) => outcome !== null);
  const forecast = reveal ? forecastOf(reveal) : null;
  return (
    <div className={classes.stage}>
      <div className={classes.tiles} data-count={shown.length}>
        {shown.map((market) => (
          <MarketTile
            key={market.id}
            market={market}
            options={shown.length > 4 ? 1 : shown.length > 2 ? 3 : 4}
          />
        ))}
      </div>
      {current.length > MAX_TILES && <span>{t("More markets are open on your own screen.")}</span>}
      {reveal && (
        <p className={`${classes.panel} ${classes.reveal}`}>
          <b data-outcome={sideOf(reveal)}>{outcomeOf(reveal)}</b> {reveal.question}
          {forecast !== null && (
            <span>
              {" "}
              {Array.isArray(forecast)
                ? t("Your forecast was {view}.", { view: viewInWords(reveal, forecast) })
                : t("Your forecast was {view} for yes.", { view: viewInWords(reveal, forecast) })}
            </span>
          )}
        </p>
      )}
    </div>
  );
}

export function SidePanel({ open_link, status, joined, leaderboard }: Projection) {
  const places = leaderboard?.places.filter(({ markets }) => markets).slice(0, MAX_PLACES) ?? [];
  return (
    <div className={classes.side}>
      <section className={`${classes.panel} ${classes.join}`}>
        {isOver(status) && <h2>{t("The study is over")}</h2>}
        {open_link && !isOver(status) && (
          <JoinCode link={open_link} size={places.length ? "10.5em" : "15em"} />
        )}
        <b>{joinedInWords(joined)}</b>
      </section>
      {places.length > 0 && (
        <section className={classes.panel}>
          <h2>{t("Leaderboard")}</h2>
          <ol>
            {places.map(({ rank, pseudonym, points, profit_micros }) => (
              <li key={pseudonym}>
                <span>{rank}</span>
                <span>{pseudonym}</span>
                <b>{points === null ? signedCredits(profit_micros) : signedPoints(points)}</b>
              </li>
            ))}
          </ol>
        </section>
      )}
    </div>
  );
}
