import { Text } from "@mantine/core";
import { type CSSProperties, createContext, use, useState } from "react";
import { parsePercent, percent } from "../../../shared/format";
import { phrases, sentences, t } from "../../../shared/language";
import { asTyped } from "../../../shared/language/typed";
import type { InputProps } from "../answering";
import { NumberField } from "../many/NumberField";
import handles from "../slider.module.css";
import classes from "./options.module.css";
import { chancesOf, type Draft, moved } from "./rebalance";

/** Where one may back a single option, what does so. */
export const Backing = createContext<((option: string) => void) | null>(null);

const asPercent = (chance: number) => asTyped(chance * 100, chance < 0.1 ? 1 : 0);

/** A bar for each option, with the market's mark on it. Moving one rebalances the others. */
export function OptionBars({ market, value, onChange }: InputProps<number[]>) {
  const { prices, holding } = market;
  const options = market.options ?? [];
  const back = use(Backing);
  const [draft, setDraft] = useState<Draft>();
  // The bars rest where the market first stood, so that they do not slide away under a finger.
  const [opening] = useState(prices ?? options.map(() => 1 / options.length));
  const shown = value ?? holding.probabilities ?? opening;

  function set(place: number, chance: number) {
    const next = moved((value && draft) || { start: shown, set: new Map(), last: place }, place, chance);
    setDraft(next);
    onChange(chancesOf(next));
  }

  return (
    <div>
      <div className={classes.lead}>
        <span>{t("How likely is each?")}</span>
        {prices && (
          <Text span size="xs" c="dimmed" flex="none" aria-hidden>
            <i /> {t("Market")}
          </Text>
        )}
      </div>
      <div className={classes.list}>
        {options.map((name, place) => {
          const [chance = 0, price] = [shown[place], prices?.[place]];
          const slide = ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
            set(place, currentTarget.valueAsNumber / 100);
          const market = price !== undefined && t("market {price}", { price: percent(price) });
          return (
            <div key={name} className={classes.row} data-untouched={!value || undefined}>
              <span className={classes.name}>
                {name} {price !== undefined && <small>{percent(price)}</small>}
              </span>
              {back && (
                // The keyboard reaches the same choice by its tab, without a third stop in every row.
                <button
                  type="button"
                  tabIndex={-1}
                  aria-label={t("Pick {name}", { name })}
                  onClick={() => back(name)}
                >
                  {t("Pick")}
                </button>
              )}
              <div className={classes.track} style={{ "--mine": chance, "--price": price } as CSSProperties}>
                {price !== undefined && <i />}
                <input
                  type="range"
                  className={handles.slider}
                  min={0}
                  max={100}
                  aria-label={t("Your chance of {name}", { name })}
                  aria-valuetext={phrases(value ? percent(chance) : t("Not set"), market)}
                  value={Math.round(chance * 100)}
                  onChange={slide}
                  onClick={slide}
                />
              </div>
              <span className={classes.percent}>
                <NumberField
                  aria-label={t("{name}, in percent", { name })}
                  inputMode="decimal"
                  text={asPercent(chance)}
                  untouched={!value}
                  parse={parsePercent}
                  wanted={t("Type a number from 0 to 100.")}
                  onNumber={(typed) => set(place, typed / 100)}
                />
                %
              </span>
            </div>
          );
        })}
      </div>
      <Text size="xs" c="dimmed" mt={4}>
        {sentences(
          options.length > 4 && t("Scroll for all {count}.", { count: options.length }),
          t("The others adjust, to add up to 100%."),
        )}
      </Text>
    </div>
  );
}
