import { expect, test } from "vitest";
import { keptInWords } from "./kept";

const inTwoArms = (item_id: string, ...kept: string[]) =>
  ["hybrid", "people"].map((arm) => ({ id: item_id + arm, item_id, arm, kept }));

test("each item is named once, and many are counted", () => {
  const added = [..."ABCDE"].flatMap((id) => inTwoArms(id, "features"));
  expect(keptInWords([...added, ...inTwoArms("F")])).toBe("A, B, C, and 2 others kept the earlier features.");
  expect(keptInWords(inTwoArms("F"))).toBe("");
});
