// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are source code
import { expect, test } from "vitest";
import { readSource } from "./marked.mjs";

const read = (body) => readSource("a.tsx", `function f() { ${body} }`);

test.each([
  ["return <p>left</p>", "unmarked text"],
  ['return <img alt="chart" />', "unmarked text"],
  ['return { label: "sell" }', "unmarked text"],
  ['return done ? "Finish" : null', "unmarked text"],
  ['return "Next: a number"', "unmarked text"],
  ['throw new Error("it is over")', "unmarked text"],
  ["return `${n} credits`", "unmarked text"],
  ["return t(`Hello ${name}`)", "plain string"],
  ['return t("Hello {name}", { nom })', "no value"],
  ['} const A = t("Hello"); {', "outside a function"],
])("%s is a fault", (body, fault) => expect(read(body).faults.join()).toContain(fault));

test("marked text is found, however deep, and keys and classes are left alone", () => {
  const body = `return <a className="big" href={\`/p/$\{id}\`}>{t("If {side}", { side: plural(n, "A", "{count} Bs") })}</a>`;
  expect(read(body)).toEqual({
    messages: [
      ["a.tsx", ["If {side}"]],
      ["a.tsx", ["A", "{count} Bs"]],
    ],
    faults: [],
  });
});
