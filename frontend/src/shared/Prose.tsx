import { Text, type TextProps } from "@mantine/core";

/** Text that a user wrote, with its line breaks. It is never read as markup. */
export function Prose({ children, ...look }: TextProps & { children: string }) {
  return (
    <Text style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }} {...look}>
      {children}
    </Text>
  );
}
