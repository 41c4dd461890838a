import { useEffect } from "react";
import { ApiError, api, queryClient } from "../../api/client";

export function useSession() {
  return api.useQuery("get", "/api/v1/session", undefined, { staleTime: 60_000 });
}

/** Checks the session again whenever the server stops recognising it, which brings up the sign-in form. */
export function useWatchedSession() {
  const session = useSession();
  const { refetch } = session;
  useEffect(
    () =>
      queryClient.getQueryCache().subscribe((event) => {
        const error = event.type === "updated" && event.action.type === "error" && event.action.error;
        if (error instanceof ApiError && error.status === 401) refetch();
      }),
    [refetch],
  );
  return session;
}
