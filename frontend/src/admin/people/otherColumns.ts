import { dotted } from "../parts/display/words";

/** What a roster says of someone beside their name and address. */
export function otherColumns(details: Record<string, string>): string {
  return dotted(...Object.entries(details).map(([heading, value]) => `${heading}: ${value}`));
}
