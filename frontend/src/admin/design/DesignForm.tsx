import { Button, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { ErrorState } from "../../shared/states";
import { Discard } from "../parts/forms/Discard";
import { useSubmit } from "../parts/forms/Form";
import { WithAside } from "../parts/layout/WithAside";
import { Basics } from "./Basics";
import type { Editing } from "./editing";
import { ItemsNeeded } from "./ItemsNeeded";
import { Options } from "./Options";
import { PriceImpact } from "./PriceImpact";

type Props = {
  editing: Editing;
  submit: string;
  onSubmit: () => Promise<unknown>;
  disabled?: boolean;
  /** Goes under the button. */
  note?: string;
  /** Sections to put between the basics and the options, which are then folded away. */
  children?: ReactNode;
};

/** The one form by which a study is both launched and changed. */
export function DesignForm({ editing, submit, onSubmit, disabled, note, children }: Props) {
  const { send, busy, error } = useSubmit(onSubmit);
  const aside = (
    <>
      {editing.design.arms.length > 1 && <ItemsNeeded design={editing.design} />}
      <PriceImpact design={editing.design} />
      {error && <ErrorState error={error} />}
      <div>
        <Button type="submit" size="md" fullWidth loading={busy} disabled={disabled}>
          {submit}
        </Button>
        <Text size="xs" c="dimmed" ta="center" mt={6}>
          {note}
        </Text>
      </div>
      <Discard />
    </>
  );
  return (
    <form onSubmit={send}>
      <WithAside aside={aside}>
        <Basics {...editing} />
        {children}
        <Options editing={editing} folded={!!children} />
      </WithAside>
    </form>
  );
}
