import { notifications } from "@mantine/notifications";
import { answerOf } from "../../shared/kinds/words";
import { sentences, t } from "../../shared/language";
import { messageOf } from "../../shared/states";
import { type Instruction, type Receipt, Refusal } from "../socket/frames";
import { tradeInWords } from "./deal";

export type Notice = { kind: "done" | "refused"; text: string };

/** What became of an instruction. It needs nothing of the ticket, which may be gone by the time of the reply. */
export function noticeOf(instruction: Instruction, reply: Promise<Receipt>): Promise<Notice> {
  return reply.then(
    (receipt) => ({ kind: "done", text: receiptInWords(instruction, receipt) }),
    (error) => ({ kind: "refused", text: refusalInWords(instruction, error) }),
  );
}

/** For someone who is no longer at the ticket. It stays until it is dismissed. */
export function announce({ kind, text }: Notice) {
  notifications.show({
    title: t("Your last action"),
    message: text,
    color: kind === "done" ? "green" : "red",
    autoClose: false,
    closeButtonProps: { "aria-label": t("Dismiss") },
  });
}

function receiptInWords({ type, autopilot }: Instruction, receipt: Receipt): string {
  if (type === "autopilot" && !autopilot) return t("Autopilot is stopped. You keep what you hold.");
  const done = receipt.type === "fill" ? tradeInWords(receipt.legs) : t("Your answer is recorded.");
  return sentences(done, autopilot && t("Autopilot is on."));
}

function refusalInWords(instruction: Instruction, error: unknown): string {
  if (instruction.type !== "order" || !(error instanceof Refusal)) return messageOf(error);
  if (error.code === "expired") return t("Your order arrived too late, so nothing was traded.");
  // The ticket sends only what was quoted, so nothing else can have left an order with nothing to trade.
  if (error.code !== "price_moved" && error.code !== "nothing_to_trade")
    return sentences(error.message, t("Nothing was traded."));
  const recorded = answerOf(instruction) === null ? "" : t("Your answer is recorded.");
  return sentences(t("The price moved first, so nothing was traded."), recorded);
}
