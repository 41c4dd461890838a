import { expect, test } from "vitest";
import { answerOf, asking, botsAnswer } from "./answers";

const options = (lines: string) => ({ kind: "options", lines }) as const;

test("only the chosen kind's fields are sent", () => {
  const typed = { lines: " Red, dark \n\nGreen\n", min: -5, max: 0 };
  expect(asking({ ...typed, kind: "options" })).toEqual({ options: ["Red, dark", "Green"] });
  expect(asking({ ...typed, kind: "number" })).toEqual({ range: { min: -5, max: 0 } });
  expect(asking({ ...typed, kind: "yes_no" })).toEqual({});
});

test("bots answer their own options in any order, and no others", () => {
  const theirs = answerOf({ kind: "options", names: ["Green", "Red"] });
  expect(botsAnswer(options("red\nGreen"), theirs)).toBe(true);
  expect(botsAnswer(options("Red\nBlue"), theirs)).toBe(false);
  expect(botsAnswer({ ...theirs, kind: "yes_no" }, theirs)).toBe(false);
});
