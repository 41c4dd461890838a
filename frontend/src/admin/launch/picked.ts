import { useEffect } from "react";
import type { DatasetItems, NewItem } from "../../api/schema";

type PickedItems = {
  count: number;
  fromTable?: boolean;
  /** What to send, once any pictures that are on their way have arrived. */
  ready: () => Promise<{ typed: NewItem[]; table: DatasetItems | null }>;
};
export type OnPick = (picked: PickedItems) => void;

export const NO_ITEMS: PickedItems = { count: 0, ready: async () => ({ typed: [], table: null }) };

/** Tells the form what a source has picked, for as long as that source is showing. Memoise `picked`. */
export function useReport(picked: PickedItems, onChange: OnPick) {
  useEffect(() => {
    onChange(picked);
    return () => onChange(NO_ITEMS);
  }, [picked, onChange]);
}
