import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { client, isRefusal, result } from "../../api/client";
import type { PracticeRun, PracticeState } from "../../api/schema";
import { language } from "../../shared/language/current";
import { mine, useProfile } from "../session";
import { type Instruction, type OrderChannel, type Quote, type Receipt, Refusal } from "../socket/frames";
import type { Kind } from "./lessons";

async function run(id: string, story: PracticeRun): Promise<PracticeState> {
  const body = { ...story, language };
  try {
    return await result(client.POST("/api/v1/me/{participant_id}/practice", { ...mine({ id }), body }));
  } catch (error) {
    throw isRefusal(error) ? new Refusal(error.code, error.message) : error;
  }
}

/** The server keeps nothing of a practice market: each request carries its whole story, and is run afresh. */
export function usePracticeMarket(kind: Kind) {
  const { id } = useProfile();
  const opening = useQuery({
    queryKey: ["practice", id, kind, language],
    queryFn: () => run(id, { kind }),
    staleTime: "static",
  });
  const [latest, setLatest] = useState<PracticeState>();

  const channel = useMemo((): OrderChannel => {
    let instructions: NonNullable<PracticeRun["instructions"]> = [];
    let queue: Promise<unknown> = Promise.resolve();
    async function apply(instruction: Instruction) {
      const longer = [...instructions, { ...instruction, id }];
      const state = await run(id, { kind, instructions: longer });
      instructions = longer;
      setLatest(state);
      return state.receipt as Receipt;
    }
    return {
      quote: async (request) =>
        (await run(id, { kind, instructions, quote: { ...request, id } })).quote as Quote,
      instruct(instruction) {
        const applied = queue.then(() => apply(instruction));
        queue = applied.catch(() => {});
        return applied;
      },
    };
  }, [id, kind]);

  return { channel, query: { data: latest ?? opening.data, error: opening.error, refetch: opening.refetch } };
}
