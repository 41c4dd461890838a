// Prints, as JSON, the messages that the screens mark and the text that they leave unmarked.
import { readdirSync, readFileSync } from "node:fs";
import { readSource } from "./marked.mjs";

const FOR_PARTICIPANTS = /^(trading\/|shared\/|api\/client|admin\/projector\/|main)/;

const found = { messages: [], faults: [] };
for (const entry of readdirSync("src", { recursive: true }).sort()) {
  const name = entry.replaceAll("\\", "/");
  if (!FOR_PARTICIPANTS.test(name) || !/(?<!\.test|language\/current)\.tsx?$/.test(name)) continue;
  const { messages, faults } = readSource(`frontend/src/${name}`, readFileSync(`src/${name}`, "utf8"));
  found.messages.push(...messages);
  found.faults.push(...faults);
}
console.log(JSON.stringify(found));
