import { expect, test } from "vitest";
import { inFormWords } from "./fieldNames";

test.each([
  ["invalid_request", "'arms[0].name' should not be empty.", "“Arm 1: name” should not be empty."],
  ["invalid_request", "'opening' should be 'belief' or 'even'.", "“Opening” should be 'belief' or 'even'."],
  ["invalid_request", "'markets[2].range' is not valid.", "“Question 3: range” is not valid."],
  ["invalid_request", "'[0].options' is not valid.", "“Question 1: options” is not valid."],
  ["bad_setting", "The setting bot_stakes is not valid.", "The setting “Bots' starting money” is not valid."],
  ["unknown_column", "'blood_type' is no column.", "'blood_type' is no column."],
])("%s: %s", (code, message, words) => expect(inFormWords(code, message)).toBe(words));
