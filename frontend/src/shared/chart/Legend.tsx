import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { cssColor, MARKS } from "./marks";
import type { Line, MarkKind } from "./types";

export function MarkIcon({ kind }: { kind: MarkKind }) {
  return (
    <svg width={14} height={14} viewBox="-8 -8 16 16" aria-hidden="true" style={{ flex: "none" }}>
      <path d={MARKS[kind].outline} fill={MARKS[kind].color} />
    </svg>
  );
}

function Key({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Group gap={4} wrap="nowrap">
      {children}
      <Text size="xs" c="dimmed">
        {label}
      </Text>
    </Group>
  );
}

type Props = { lines?: Line[]; marks: { kind: MarkKind; label: string }[]; readout?: string };

export function Legend({ lines = [], marks, readout }: Props) {
  return (
    <Group gap="sm" mih={18} style={{ rowGap: 2 }}>
      {lines.length > 1 &&
        lines.map(({ label, color = "ink", dash }) => (
          <Key key={label} label={label}>
            <svg width={22} height={8} aria-hidden="true">
              <path d="M0 4h22" stroke={cssColor(color)} strokeWidth={2} strokeDasharray={dash?.join(" ")} />
            </svg>
          </Key>
        ))}
      {marks.map(({ kind, label }) => (
        <Key key={kind} label={label}>
          <MarkIcon kind={kind} />
        </Key>
      ))}
      <Text size="xs" c="dimmed" ml="auto">
        {readout}
      </Text>
    </Group>
  );
}
