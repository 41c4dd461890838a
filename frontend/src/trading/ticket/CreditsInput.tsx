import { Text, TextInput, type TextInputProps } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { credits, parseCredits } from "../../shared/format";
import { t } from "../../shared/language";
import { doubtAbout } from "../../shared/language/typed";
import classes from "./Ticket.module.css";

/** An amount that follows a suggestion until the person types their own. `micros` is null if that is unreadable. */
export function useCredits() {
  const [typed, setTyped] = useState<string>();
  return { typed, setTyped, micros: typed === undefined ? undefined : parseCredits(typed) };
}

type Props = Omit<TextInputProps, "value" | "onChange"> & {
  amount: ReturnType<typeof useCredits>;
  suggested: number | undefined;
};

export function CreditsInput({ amount: { typed, setTyped, micros }, suggested, ...look }: Props) {
  // A suggestion follows the price, but must not change under the fingers of someone about to type.
  const [held, setHeld] = useState<string>();
  const suggestion = suggested === undefined ? "" : credits(suggested);
  // When an order puts the suggestion back, the next keys must replace it and not add to it.
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (typed === undefined && field.current === document.activeElement) field.current?.select();
  }, [typed]);
  return (
    <TextInput
      ref={field}
      inputMode="decimal"
      autoComplete="off"
      size="md"
      value={typed ?? held ?? suggestion}
      error={micros === null && !!typed && (doubtAbout(typed) ?? t("Type an amount above zero."))}
      onChange={(event) => setTyped(event.currentTarget.value)}
      onFocus={(event) => {
        setHeld(suggestion || undefined);
        event.currentTarget.select();
      }}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.select()}
      onBlur={() => {
        setHeld(undefined);
        if (!typed) setTyped(undefined);
      }}
      rightSectionWidth={64}
      rightSectionPointerEvents="none"
      rightSection={
        <Text size="sm" c="dimmed">
          {t("credits")}
        </Text>
      }
      classNames={{ root: classes.amount }}
      {...look}
    />
  );
}
