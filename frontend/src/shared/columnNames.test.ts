import { expect, test } from "vitest";
import { columnInWords } from "./columnNames";

test.each([
  ["n_authors", "Number of authors"],
  ["num_of_rooms", "Number of rooms"],
  ["n_content", "N content"],
  ["effect_size", "Effect size"],
  ["plannedMonths", "Planned months"],
  ["área_total", "Área total"],
  ["BMI_at_entry", "BMI at entry"],
  ["pH", "pH"],
  ["HbA1c", "HbA1c"],
  ["size of log_2", "size of log_2"],
  ["_", "_"],
])("%s is read as %s", (name, words) => expect(columnInWords(name)).toBe(words));
