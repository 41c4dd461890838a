import { Group, Text } from "@mantine/core";

/** A circle for people over a square for bots: the same two shapes that mark their trades. */
export function Logo({ size = 26, wordmark = true }: { size?: number; wordmark?: boolean }) {
  return (
    <Group gap={8} wrap="nowrap" component="span" display="inline-flex">
      <img src="/favicon.svg" width={size} height={size} alt={wordmark ? "" : "hybridmarket"} />
      {wordmark && (
        <Text span ff="heading" fw={560} fz={size * 0.72} c="var(--mantine-color-text)">
          hybridmarket
        </Text>
      )}
    </Group>
  );
}
