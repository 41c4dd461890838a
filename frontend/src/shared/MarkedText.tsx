import type { Word } from "../api/schema";
import classes from "./BotReasons.module.css";
import { columnInWords } from "./columnNames";
import { t } from "./language";

type Piece = { start: number; text: string; weight?: number };

/** A text cut at its words' places, which count code points. Of two that overlap, the earlier stands. */
export function pieces(text: string, words: Pick<Word, "weight" | "places">[]): Piece[] {
  const letters = [...text];
  const places = words
    .flatMap(({ weight, places }) => places.map((place) => ({ ...place, weight })))
    .sort((one, other) => one.start - other.start);
  const found: Piece[] = [];
  let done = 0;
  function cut(end: number, weight?: number) {
    if (end > done) found.push({ start: done, text: letters.slice(done, end).join(""), weight });
    done = end;
  }
  for (const { start, end, weight } of places) {
    if (start < done) continue;
    cut(start);
    cut(end, weight);
  }
  cut(letters.length);
  return found;
}

/** Of the heaviest word's weight. In a short text, marking every word would single out none. */
const SLIGHTEST = 0.15;

type Props = { name: string; text: string; words: Word[]; up: string; down: string };

/** An item's text, with the words that mattered marked. `up` and `down` say which way they point. */
export function MarkedText({ name, text, words: all, up, down }: Props) {
  const heaviest = Math.max(...all.map(({ weight }) => Math.abs(weight)));
  const words = all.filter(({ weight }) => Math.abs(weight) >= SLIGHTEST * heaviest);
  const ways = [
    { side: "yes", way: up, own: words.filter(({ weight }) => weight > 0) },
    { side: "no", way: down, own: words.filter(({ weight }) => weight < 0) },
  ];
  return (
    <figure className={classes.reading}>
      <figcaption>{t("The words that mattered in {name}", { name: columnInWords(name) })}</figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long text scrolls, by keyboard too */}
      <blockquote tabIndex={0} dir="auto">
        {pieces(text, words).map(({ start, text, weight }) =>
          weight === undefined ? (
            text
          ) : (
            <mark key={start} data-side={weight > 0 ? "yes" : "no"}>
              {text}
            </mark>
          ),
        )}
      </blockquote>
      {ways.map(
        ({ side, way, own }) =>
          own.length > 0 && (
            <p key={side}>
              <mark data-side={side}>{way}</mark> {own.map(({ word }) => word).join(", ")}
            </p>
          ),
      )}
    </figure>
  );
}
