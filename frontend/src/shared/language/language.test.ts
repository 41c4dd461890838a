import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { cell, credits, parseCredits, parseDecimal, percent } from "../format";
import { figure } from "../kinds/words";
import { plural, refusalInWords, rich } from ".";
import { LANGUAGE_NAMES, type Language, loadLanguage } from "./current";
import { doubtAbout, parseNumber } from "./typed";

const speak = async (language: Language, browser: string = language) =>
  (await loadLanguage(language, [browser]))();
const LANGUAGES = Object.keys(LANGUAGE_NAMES) as Language[];

test.each(LANGUAGES)(
  "a decimal comma or point is read as one in %s, and all else is refused",
  async (language) => {
    await speak(language);
    const typed = {
      "0,6": 0.6,
      "0.600": 0.6,
      "12,5": 12.5,
      "−1,250.5": -1250.5,
      "1.250,5": 1250.5,
      "1.250.000": 1.25e6,
      "20 000": 20_000,
      "1’250.5": 1250.5,
      "1250,500": 1250.5,
      "１２。５": 12.5,
      "2e6": 2e6,
    };
    for (const [text, number] of Object.entries(typed)) expect(parseNumber(text), text).toBe(number);
    for (const text of ["", "-", "1,2,3", "1.25,5", "1 5", "20k"]) expect(parseNumber(text), text).toBeNull();
    expect(parseDecimal("12,500")).toBe(12.5);
  },
);

test.each([
  ["en", "en-GB", 1250, 1.25],
  ["en", "en-US@posix", 1250, 1.25],
  ["de", "C", 1.25, 1250],
  ["de", "de-DE", 1.25, 1250],
  ["de", "de-CH", null, 1.25],
  ["es", "es-MX", 1250, 1.25],
  ["fr", "fr-FR", 1.25, null],
  ["en", "de-DE", null, null],
  ["es", "en-US", null, null],
] as const)(
  "in %s on a browser in %s, 1,250 is %s and 1.250 is %s",
  async (language, browser, comma, point) => {
    await speak(language, browser);
    expect(["1,250", "1.250"].map(parseNumber)).toEqual([comma, point]);
    expect(!!doubtAbout("1,250")).toBe(comma === null);
  },
);

test.each(LANGUAGES)("what a screen in %s writes reads back the same", async (language) => {
  await speak(language);
  for (const micros of [1000, 2_510_000, 1250e6, 12_500e6, 1_250_000e6])
    expect(parseCredits(credits(micros))).toBe(micros);
  for (const number of [-0.125, 1.125, 1250, 12_500, 12_500.125])
    expect(parseNumber(figure(number))).toBe(number);
});

test("numbers and plurals are the language's own", async () => {
  const options = (count: number) => plural(count, "{count} option", "{count} options");
  await speak("fr");
  expect([0, 2].map(options)).toEqual(["0 option", "2 options"]);
  await speak("de");
  expect([0, 1, 1200].map(options)).toEqual(["0 Optionen", "1 Option", "1.200 Optionen"]);
  expect([percent(0.996).replace(/\s/, " "), cell("1.234"), cell("1.2.3")]).toEqual([
    "99,6 %",
    "1,234",
    "1.2.3",
  ]);
});

test("a refusal is translated with its parameters, and one for programs shows only its code", async () => {
  const template = "You hold {count} YES share to sell.";
  const held = {
    code: "not_enough_shares",
    message: "You hold 1,200…",
    template,
    parameters: { count: 1200 },
  };
  await speak("de");
  expect(refusalInWords(held)).toBe("Sie können 1.200 JA-Anteile verkaufen.");
  expect(refusalInWords({ code: "bad_side", message: "Send an option." })).toBe(
    "Der Server hat das nicht angenommen (Code: bad_side).",
  );
  await speak("en");
  expect(refusalInWords(held)).toBe(held.message);
});

test("a value is never read as markup, or as another value", () => {
  const said = rich("<b>{name}</b> <link>said {view}</link>", {
    name: "<b>{view}</b>",
    view: 1200,
    link: createElement("i"),
  });
  expect(renderToStaticMarkup(said)).toBe("<b>&lt;b&gt;{view}&lt;/b&gt;</b> <i>said 1,200</i>");
});
