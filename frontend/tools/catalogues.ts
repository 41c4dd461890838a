import PO from "pofile";
import type { Plugin } from "vite";
import { keyOf } from "../src/shared/language/key.ts";

const onlyForMail = (files: string[]) => files.every((file) => /^backend\/.*\/(mail|languages)\b/.test(file));

/** Makes a module of a `.po` file: its plural rule, and its messages under short keys. */
export function catalogues(): Plugin {
  return {
    name: "catalogues",
    transform: {
      filter: { id: /\.po$/ },
      handler(text) {
        const { headers, items } = PO.parse(text);
        const messages: Record<string, string[]> = {};
        for (const { msgid, msgstr, references, flags } of items) {
          if (
            onlyForMail(references.flatMap((line) => line.split(" "))) ||
            flags.fuzzy ||
            !msgstr.every(Boolean)
          )
            continue;
          if (keyOf(msgid) in messages) this.error(`Reword this, since another has the same key: ${msgid}`);
          messages[keyOf(msgid)] = msgstr;
        }
        const rule = headers["Plural-Forms"]?.match(/\bplural=([^;]+)/)?.[1];
        const code = `export default { form: (n) => Number(${rule}), messages: ${JSON.stringify(messages)} };`;
        return { code, moduleType: "js", map: null };
      },
    },
  };
}
