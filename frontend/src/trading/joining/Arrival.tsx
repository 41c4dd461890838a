import type { ReactNode } from "react";
import { isRefusal } from "../../api/client";
import { t } from "../../shared/language";
import { ErrorState, Loading } from "../../shared/states";
import { CardPage } from "../shell/CardPage";

/** Joining is a request that the page makes once: fetching a link alone, as mail scanners do, changes nothing. */
export const ONCE = { staleTime: "static", gcTime: 0, retry: false } as const;

type Props = { error: unknown; onRetry(): void; children?: ReactNode };

/** `children` follow a refusal. */
export function Arrival({ error, onRetry, children }: Props) {
  if (!error) return <Loading label={t("Joining the study")} />;
  return (
    <CardPage title={t("You could not join")}>
      <ErrorState error={error} onRetry={isRefusal(error) ? undefined : onRetry} />
      {isRefusal(error) && children}
    </CardPage>
  );
}
