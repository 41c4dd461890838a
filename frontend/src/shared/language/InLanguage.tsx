import { Center, Loader } from "@mantine/core";
import { Fragment, type ReactNode, useEffect, useState } from "react";
import { browserLanguage, type Language, loadLanguage } from "./current";

type Props = { language?: Language | null; children: ReactNode };

/** Shows its children once a language has loaded: the given one, or else the browser's. Never nest two. */
export function InLanguage({ language, children }: Props) {
  const wanted = language ?? browserLanguage() ?? "en";
  const [shown, setShown] = useState<Language>();
  useEffect(() => {
    let current = true;
    function show(switchToIt: () => void) {
      if (!current) return;
      switchToIt();
      document.documentElement.lang = wanted;
      setShown(wanted);
    }
    // Thrown while rendering, a failure reaches the boundary that offers a reload.
    loadLanguage(wanted, navigator.languages).then(show, (error) =>
      setShown(() => {
        throw error;
      }),
    );
    return () => {
      current = false;
    };
  }, [wanted]);
  return shown ? <Fragment key={shown}>{children}</Fragment> : <Waiting />;
}

/** For the moment in which the language is not yet known, and so without a word. */
export function Waiting() {
  return (
    <Center aria-busy p="xl" mih={120}>
      <Loader type="dots" color="gray.5" />
    </Center>
  );
}
