/** A name from the API, such as `open_study`, as a label: "Open study". */
export function sentenceCase(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
