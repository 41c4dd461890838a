import type { ReactNode } from "react";
import { isRefusal } from "../../api/client";
import { t } from "../../shared/language";
import { InLanguage, Waiting } from "../../shared/language/InLanguage";
import { ErrorState } from "../../shared/states";
import { CardPage } from "../shell/CardPage";

/** Joining is a request that the page makes once: fetching a link alone, as mail scanners do, changes nothing. */
export const ONCE = { staleTime: "static", gcTime: 0, retry: false } as const;

type Props = { error: unknown; onRetry(): void; children?: ReactNode };

/** `children` follow a refusal. */
export function Arrival(props: Props) {
  const { error } = props;
  if (!error) return <Waiting />;
  return (
    <InLanguage language={isRefusal(error) ? error.language : undefined}>
      <NotJoined {...props} />
    </InLanguage>
  );
}

function NotJoined({ error, onRetry, children }: Props) {
  return (
    <CardPage title={t("You could not join")}>
      <ErrorState error={error} onRetry={isRefusal(error) ? undefined : onRetry} />
      {isRefusal(error) && children}
    </CardPage>
  );
}
