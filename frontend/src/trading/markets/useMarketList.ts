import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../../api/client";
import { mine, useProfile } from "../session";

export const PAGE_SIZE = 120;

/** A page of the participant's markets, with news first. With `q`, of those that have its words. */
export function useMarketList(page: number, q: string) {
  const { params } = mine(useProfile());
  const query = { offset: page * PAGE_SIZE, limit: PAGE_SIZE, q: q || undefined };
  return api.useQuery(
    "get",
    "/api/v1/me/{participant_id}/markets",
    { params: { ...params, query } },
    { placeholderData: keepPreviousData },
  );
}
