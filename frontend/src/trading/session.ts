import { useLocalStorage } from "@mantine/hooks";
import { createContext, use, useEffect, useSyncExternalStore } from "react";
import { api, queryClient } from "../api/client";
import type { Profile } from "../api/schema";
import type { Connection } from "./socket/Connection";
import type { LiveState } from "./socket/liveState";

export const ProfileContext = createContext<Profile>(null as never);
export const ConnectionContext = createContext<Connection>(null as never);

export const useProfile = () => use(ProfileContext);
export const useConnection = () => use(ConnectionContext);

/** A part of the live state. The component renders only when that part changes. */
export function useLive<Part>(select: (live: LiveState) => Part): Part {
  const connection = useConnection();
  return useSyncExternalStore(connection.subscribe, () => select(connection.live));
}

/** A market as it stands. One that finished long ago is in no snapshot, so it is asked for. */
export function useMarket(id: string) {
  const connection = useConnection();
  const missing = useLive((live) => live.connection === "online" && !live.markets.has(id));
  useEffect(() => {
    if (missing) connection.recall(id);
  }, [connection, id, missing]);
  return useLive((live) => live.markets.get(id));
}

/** The address of one of a participant's pages. It names them, so that two can share a browser. */
export function pageOf(participantId: string, page = "") {
  return `/p/${participantId}/${page}`;
}

/** The id of whoever last took part in this browser, by which the front page leads them back. */
export function useLastParticipant() {
  return useLocalStorage({ key: "last-participant", defaultValue: "", getInitialValueInEffect: false });
}

/** The request options for the participant's own routes. */
export function mine<Path extends object>({ id }: { id: string }, path?: Path) {
  return { params: { path: { participant_id: id, ...(path as Path) } } };
}

export function profileQuery(id: string) {
  return api.queryOptions("get", "/api/v1/me/{participant_id}", mine({ id }));
}

/** For the `onSuccess` of a step that replies with the new profile. */
export function adoptProfile(profile: Profile) {
  queryClient.setQueryData(profileQuery(profile.id).queryKey, profile);
}
