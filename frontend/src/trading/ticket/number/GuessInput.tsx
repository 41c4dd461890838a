import { Text } from "@mantine/core";
import { type CSSProperties, useState } from "react";
import type { Range } from "../../../api/schema";
import { Axis, Curves } from "../../../shared/kinds/Curves";
import {
  clamp,
  mapSpread,
  positionOf,
  rounded,
  type Spread,
  spreadOf,
  valueAt,
} from "../../../shared/kinds/scale";
import { figure, quantity, viewInWords, withUnit } from "../../../shared/kinds/words";
import { phrases, sentences, t } from "../../../shared/language";
import { parseNumber } from "../../../shared/language/typed";
import type { InputProps } from "../answering";
import { NumberField } from "../many/NumberField";
import handles from "../slider.module.css";
import { curveThrough, dragged, onTheScale } from "./curve";
import classes from "./number.module.css";

type Handle = keyof Spread;
type Draft = {
  /** In the item's unit, exactly as typed. */
  said: Spread;
  /** The same along the scale, neither rounded nor stopped at its ends, so that dragging to and fro loses nothing. */
  positions: Spread;
  /** Ends that the person has set, which a typed guess leaves alone. */
  own: Handle[];
};

const names = () => ({ low: t("Low end"), middle: t("Best guess"), high: t("High end") });
/** The guess comes first for the keyboard, since it carries the ends with it. */
const HANDLES = ["middle", "low", "high"] as const;
const STEPS = 100;
const WIDEST_START = 0.25;
const USUAL: Spread = { low: 0.5 - WIDEST_START, middle: 0.5, high: 0.5 + WIDEST_START };

/** A best guess and a likely range, dragged or typed, and drawn as a curve over the market's. */
export function GuessInput({ market, value, onChange }: InputProps<number[]>) {
  const { prices, holding } = market;
  const range = market.range as Range;
  const [opening] = useState(() => (prices ? narrowed(spreadOf(prices)) : USUAL));
  const [draft, setDraft] = useState<Draft>();
  // Probabilities alone cannot tell how far beyond the scale an end was set.
  const [sent, setSent] = useState<Draft & { curve: number[] }>();
  const last = holding.probabilities;
  const exact = last?.every((each, bin) => Math.abs(each - (sent?.curve[bin] ?? -1)) < 1e-9)
    ? sent
    : undefined;
  const resting = exact?.positions ?? (last ? spreadOf(last) : opening);
  const [before, setBefore] = useState(value);
  const inOrder = ({ low, middle, high }: Spread) => low <= middle && middle <= high;
  if (before !== value) {
    setBefore(value);
    if (before && !value && draft && inOrder(draft.said)) {
      setSent({ ...draft, curve: before });
      setDraft(undefined);
    }
  }

  const inUnit = (positions: Spread) =>
    mapSpread(onTheScale(positions), (each) => rounded(range, valueAt(range, each)));
  const onScale = (numbers: Spread) => mapSpread(numbers, (each) => positionOf(range, each));
  const { said, positions, own } = draft ?? {
    said: exact?.said ?? inUnit(resting),
    positions: resting,
    own: [],
  };
  const untouched = !value && !draft;

  function say(next: Draft) {
    setDraft(next);
    onChange(inOrder(next.said) ? curveThrough(onScale(next.said), (market.edges?.length ?? 0) - 1) : null);
  }

  function drag(handle: Handle, position: number) {
    const next = dragged(positions, handle, position);
    if (handle === "middle") return say({ said: inUnit(next), positions: next, own: [] });
    const end = (handle === "low" ? Math.min : Math.max)(inUnit(next)[handle], said.middle);
    say({ said: { ...said, [handle]: end }, positions: next, own: [...own, handle] });
  }

  function type(handle: Handle, number: number) {
    const next = { ...said, [handle]: number };
    if (handle === "middle") {
      const { low, high } = inUnit(dragged(resting, handle, positionOf(range, number)));
      if (!own.includes("low")) next.low = Math.min(low, number);
      if (!own.includes("high")) next.high = Math.max(high, number);
    }
    say({ said: next, positions: onScale(next), own: [...own, handle] });
  }

  function parse(text: string) {
    const number = parseNumber(text.replace(range.unit || "", ""));
    return number === null || (range.log && number <= 0) ? null : number;
  }

  function beyondInWords() {
    const [low, high] = [quantity(range, range.min), quantity(range, range.max)];
    if (said.low >= range.min)
      return said.high > range.max && t("Anything over {high} counts as that end of the scale.", { high });
    return said.high > range.max
      ? t("Anything under {low} or over {high} counts as that end of the scale.", { low, high })
      : t("Anything under {low} counts as that end of the scale.", { low });
  }

  const place = mapSpread(positions, clamp);
  const track = { "--low": place.low, "--high": place.high } as CSSProperties;
  return (
    <div className={classes.guess} data-untouched={untouched || undefined}>
      {prices && (
        <Text size="xs" c="dimmed" className={classes.key}>
          <i /> {t("Market: {view}", { view: viewInWords(market, prices) })}
        </Text>
      )}
      <div className={classes.chart}>
        <Curves range={range} market={prices} mine={value ?? last} height={84} />
        <Axis range={range} />
      </div>
      <div className={classes.track} style={track}>
        {HANDLES.map((handle) => {
          const slide = ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
            drag(handle, currentTarget.valueAsNumber / STEPS);
          return (
            <input
              key={handle}
              type="range"
              className={handles.slider}
              min={0}
              max={STEPS}
              data-end={handle !== "middle" ? handle : undefined}
              aria-label={names()[handle]}
              aria-valuetext={phrases(withUnit(range, figure(said[handle])), untouched && t("not set"))}
              value={Math.round(place[handle] * STEPS)}
              onChange={slide}
              onClick={untouched ? slide : undefined}
            />
          );
        })}
      </div>
      <div className={classes.fields}>
        {HANDLES.map((handle) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: the field is an input
          <label key={handle} style={{ gridArea: handle }}>
            <NumberField
              // A phone's number pad has no minus sign.
              inputMode={range.min < 0 ? "text" : "decimal"}
              text={figure(said[handle])}
              untouched={untouched}
              parse={parse}
              wanted={range.log ? t("Type a number above zero, in digits.") : t("Type a number, in digits.")}
              onNumber={(number) => type(handle, number)}
            />
            <span>{phrases(names()[handle], range.unit)}</span>
          </label>
        ))}
      </div>
      {inOrder(said) ? (
        <Text size="xs" c="dimmed" mt={6}>
          {sentences(
            t("Set the ends so that you are 90% sure it falls between them."),
            !untouched && beyondInWords(),
          )}
        </Text>
      ) : (
        <Text size="xs" c="red" mt={6} role="alert">
          {t("Your best guess must lie between the low end and the high end.")}
        </Text>
      )}
    </div>
  );
}

/** A market that knows nothing spans the whole scale, which would leave the guess no room to move. */
function narrowed({ low, middle, high }: Spread): Spread {
  return { low: Math.max(low, middle - WIDEST_START), middle, high: Math.min(high, middle + WIDEST_START) };
}
