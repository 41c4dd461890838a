import { QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import createQueryHooks from "openapi-react-query";
import { refusalInWords, t } from "../shared/language";
import { inFormWords } from "./fieldNames";
import { idempotencyKeys } from "./idempotency";
import type { JoinProblem, paths } from "./schema";

/** A failed call, with the server's own code and sentence. Status 0 means it was never reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    private readonly inWords: () => string,
    readonly language?: JoinProblem["language"],
  ) {
    super();
  }

  /** Worded when it is shown, since a call can fail before the page's language is known. */
  override get message() {
    return this.inWords();
  }
}

/** Typed calls. Any failure is thrown as an `ApiError`. */
export const client = createClient<paths>();

client.use({
  async onResponse({ response }) {
    if (response.ok) return;
    const body = await response.json().catch(() => ({}));
    const { status } = response;
    throw new ApiError(
      status,
      body.code ?? "server_error",
      () =>
        body.message
          ? inFormWords(body.code, refusalInWords(body))
          : t("The server could not answer (status {status}).", { status }),
      body.language,
    );
  },
  onError: ({ error }) =>
    error instanceof TypeError
      ? new ApiError(0, "unreachable", () => t("The server cannot be reached. Check your connection."))
      : undefined,
});
// Replies pass through the last one first, and the one above throws.
client.use(idempotencyKeys());

/** The same calls as hooks: `api.useQuery("get", path, init)` and `api.useMutation("post", path)`. */
export const api = createQueryHooks(client);

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // A class served from a laptop has no internet, which some phones report as being offline.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && !isRefusal(error),
    },
    mutations: { networkMode: "always" },
  },
});

/** Whether the server understood the call and said no, so that asking again is pointless. */
export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status >= 400 && error.status < 500;
}

/** A call's reply. Failures throw, so there always is one. */
export async function result<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}
