/** The fields whose name, with spaces for its underscores, is not what the forms call them. */
export const FIELD_NAMES = {
  people_share: "People's share of the say",
  cash: "Stake",
  arrival_rate: "Bots' pace",
  horizon: "Units of time",
  bot_stakes: "Bots' starting money",
  lot_share: "A simulated person's trade",
  duration_seconds: "Time open, in seconds",
  expected_participants: "People you expect",
  items_per_round: "Items in a round",
  simulated_stakes: "Money of each simulated person",
  model_id: "Bots",
  dataset_id: "Dataset",
  from_dataset: "Items",
  prolific_code: "Completion code",
  fee_cents: "Fee, in hundredths",
  bonus_cents: "Bonus, in hundredths",
  max_cpu_hours: "Most CPU hours",
};

/** Refusals that name fields as a program sends them. Others may quote a user's own words, such as a column. */
const ABOUT_FIELDS = ["invalid_request", "bad_setting", "study_opened"];
const FIELD = /'([a-z[][\w.[\]]*)'(?= (?:should|is|can) )|\b[a-z]+(?:_[a-z]+)+\b(?!')/g;

/** Typed questions are a new study's `markets`, and the whole body when they are added later. */
const QUESTIONS = /^(markets)?\[/;

/** A refusal's sentence for a form: 'arms[0].name' becomes “Arm 1: name”. */
export function inFormWords(code: string, message: string): string {
  if (!ABOUT_FIELDS.includes(code)) return message;
  return message.replace(FIELD, (bare, quoted?: string) => {
    const words = (quoted ?? bare).replace(QUESTIONS, "questions[").split(".").map(partInWords).join(": ");
    return `“${words.charAt(0).toUpperCase()}${words.slice(1)}”`;
  });
}

function partInWords(part: string): string {
  if (Object.hasOwn(FIELD_NAMES, part)) return FIELD_NAMES[part as keyof typeof FIELD_NAMES];
  return part.replaceAll("_", " ").replace(/s?\[(\d+)\]/g, (_, place) => ` ${Number(place) + 1}`);
}
