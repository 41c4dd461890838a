import type { ModelDetail } from "../../api/schema";

/** Whether a training or a simulation has yet to end. */
export function isUnderWay({ status }: Pick<ModelDetail, "status">): boolean {
  return status === "queued" || status === "running";
}
