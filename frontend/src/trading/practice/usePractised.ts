import { useLocalStorage } from "@mantine/hooks";
import { useProfile } from "../session";

/** Whether this participant has been offered the practice market on this device. */
export function usePractised() {
  return useLocalStorage({
    key: `practised:${useProfile().id}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
}
