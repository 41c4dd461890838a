import { Text } from "@mantine/core";
import { type CSSProperties, useId, useState } from "react";
import { percent } from "../../../shared/format";
import { rich, t } from "../../../shared/language";
import { asTyped } from "../../../shared/language/typed";
import handles from "../slider.module.css";
import classes from "./ChanceInput.module.css";
import { parseChance } from "./chance";

type Props = {
  /** Null until the person has touched it, so that a default is never taken for an opinion. */
  value: number | null;
  onChange(value: number | null): void;
  /** The market's price, marked on the same track. */
  price?: number | null;
  /** One's last answer, where an untouched handle rests. */
  previous?: number | null;
};

const asNumber = (chance: number) => asTyped(chance * 100, 2);

/** "I think it is 70%", dragged, stepped with the arrow keys or typed. */
export function ChanceInput({ value, onChange, price, previous }: Props) {
  const id = useId();
  const [typed, setTyped] = useState<string | null>(null);
  // Once an answer is sent and the value cleared, its digits must not wait for more.
  if (typed !== null && parseChance(typed) !== value) setTyped(null);
  const [openingPrice] = useState(price);
  const position = value ?? previous ?? openingPrice ?? 0.5;
  const unreadable = !!typed?.trim() && parseChance(typed) === null;
  const slide = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    setTyped(null);
    onChange(currentTarget.valueAsNumber / 100);
  };
  const track = { "--price": price ?? position, "--mine": position } as CSSProperties;

  return (
    <div>
      <div className={classes.sentence}>
        {rich("<label>I think it is</label>{chance}likely", {
          // biome-ignore lint/a11y/noLabelWithoutControl: the sentence gives it its words
          label: <label htmlFor={id} />,
          chance: (
            <span className={classes.field}>
              <input
                id={id}
                inputMode="decimal"
                autoComplete="off"
                maxLength={7}
                placeholder={previous == null ? "?" : asNumber(previous)}
                aria-invalid={unreadable}
                aria-describedby={`${id}-hint`}
                value={typed ?? (value === null ? "" : asNumber(value))}
                onFocus={(event) => event.currentTarget.select()}
                onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.select()}
                onBlur={() => unreadable || setTyped(null)}
                onChange={({ currentTarget }) => {
                  setTyped(currentTarget.value);
                  onChange(parseChance(currentTarget.value));
                }}
              />
              %
            </span>
          ),
        })}
      </div>
      <div className={classes.track} style={track} data-side={position < (price ?? 0) ? "no" : "yes"}>
        {price != null && (
          <>
            {value !== null && <span className={classes.gap} />}
            <span className={classes.tick} />
            <span className={classes.price}>{t("Market {price}", { price: percent(price) })}</span>
          </>
        )}
        <input
          type="range"
          className={handles.slider}
          min={0}
          max={100}
          aria-label={t("Your chance of yes")}
          aria-valuetext={value === null ? t("Not set") : percent(value)}
          data-untouched={value === null || undefined}
          value={Math.round(position * 100)}
          onChange={slide}
          onClick={slide}
        />
      </div>
      <Text className={classes.ends} id={`${id}-hint`} component="div" size="xs" c="dimmed">
        {unreadable ? (
          <Text span inherit c="red" role="alert">
            {t("Type a number from 0 to 100.")}
          </Text>
        ) : typed && value && value < 1 && /^\s*0?[.,]\d+\s*$/.test(typed) ? (
          t("Read as {chance}. For {typed}%, type the % sign too.", { chance: percent(value), typed })
        ) : (
          <>
            <span>{t("Surely no")}</span>
            <span>{t("Surely yes")}</span>
          </>
        )}
      </Text>
    </div>
  );
}
