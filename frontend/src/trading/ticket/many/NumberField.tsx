import { type ComponentProps, useState } from "react";
import { doubtAbout } from "../../../shared/language/typed";
import classes from "./many.module.css";

type Props = ComponentProps<"input"> & {
  text: string;
  /** The text is only where the control rests, and nobody's answer yet. */
  untouched: boolean;
  parse(text: string): number | null;
  /** Said when the text cannot be read. */
  wanted: string;
  onNumber(number: number): void;
};

/** The typed twin of a slider. What cannot be read stops its form, or "20k" would be sent as 20. */
export function NumberField({ text, untouched, parse, wanted, onNumber, ...rest }: Props) {
  const [typed, setTyped] = useState<string>();
  const unreadable = !!typed && parse(typed) === null;
  // Once an answer is sent, its digits must not wait for more; and a slider replaces what could not be read.
  const [before, setBefore] = useState({ text, untouched });
  if (before.text !== text || before.untouched !== untouched) {
    setBefore({ text, untouched });
    if (unreadable || (untouched && !before.untouched)) setTyped(undefined);
  }
  return (
    <input
      ref={(input) => input?.setCustomValidity(unreadable ? (doubtAbout(typed) ?? wanted) : "")}
      className={classes.field}
      autoComplete="off"
      maxLength={24}
      placeholder={text}
      value={typed ?? (untouched ? "" : text)}
      aria-invalid={unreadable}
      onFocus={(event) => event.currentTarget.select()}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.select()}
      onBlur={() => unreadable || setTyped(undefined)}
      onChange={({ currentTarget: { value } }) => {
        const number = parse(value);
        setTyped(value);
        if (number !== null) onNumber(number);
      }}
      {...rest}
    />
  );
}
