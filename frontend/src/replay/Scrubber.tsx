import { ActionIcon, Group, Slider, Stack, Text } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import {
  IconChevronLeft,
  IconChevronRight,
  IconChevronsLeft,
  IconChevronsRight,
  IconPlayerPause,
  IconPlayerPlay,
} from "@tabler/icons-react";
import { useMemo, useState } from "react";
import type { Columns } from "../shared/chart/marketLines";
import { PriceChart } from "../shared/chart/PriceChart";
import type { Line } from "../shared/chart/types";
import { count, duration } from "../shared/format";
import type { Asked } from "../shared/kinds/words";
import { marksOf, recordedLines, story } from "./recorded";

/** One trade: when it came, the price after it, and a few words such as "A bot bought 3 yes". */
export type Step = {
  seconds: number;
  price: number;
  kind: "bot" | "person";
  label: string;
  /** The option that it traded most, whose price `price` is. */
  option?: string | number | null;
};

type Props = {
  steps: Step[];
  openingPrice: number;
  asked?: Asked;
  /** For options or a number: at the opening, and then after each step. */
  lines?: Columns | null;
  /** The one option to draw boldly, since the overlays follow it. */
  followed?: string | null;
  /** Where the time axis ends, if past the last step. */
  seconds?: number;
  /** When the market opened, for a long axis to show dates. */
  startMs?: number;
  overlays?: Line[];
};

const NO_OVERLAYS: Line[] = [];
const YES_NO: Asked = {};
const FRAME_MS = 80;
const MAX_FRAMES = 150;

/** A market's price, to step through trade by trade. Keep its lists and objects memoised. */
export function Scrubber(props: Props) {
  const { steps, openingPrice, asked = YES_NO, followed, seconds, overlays = NO_OVERLAYS } = props;
  // Until the user moves it, the position follows the end, so a live market's new trades show.
  const [chosen, setChosen] = useState<number | null>(null);
  const last = steps.length;
  const position = Math.min(chosen ?? last, last);
  const step = steps[position - 1];
  const tradesBy = (time: number) => steps.findLastIndex(({ seconds }) => seconds <= time) + 1;
  const moveTo = (target: number) => setChosen(target >= last ? null : Math.max(0, target));

  const player = useInterval(() => {
    const next = position + Math.ceil(last / MAX_FRAMES);
    moveTo(next);
    if (next >= last) player.stop();
  }, FRAME_MS);
  function togglePlaying() {
    if (position === last) setChosen(0);
    player.toggle();
  }

  const columns = useMemo(
    () => props.lines ?? { price: [openingPrice, ...steps.map(({ price }) => price)] },
    [props.lines, openingPrice, steps],
  );
  const lines = useMemo(
    () => [...recordedLines(asked, steps, columns, seconds, followed), ...overlays],
    [asked, steps, columns, seconds, followed, overlays],
  );
  const marks = useMemo(() => marksOf(steps, columns, followed), [steps, columns, followed]);

  // One order can draw hundreds of responses in the same instant, which the outer two buttons pass over.
  const jumps = [
    {
      label: "Previous moment",
      Icon: IconChevronsLeft,
      to: () => steps.findIndex(({ seconds }) => seconds === step?.seconds),
    },
    { label: "Previous trade", Icon: IconChevronLeft, to: () => position - 1 },
    { label: "Next trade", Icon: IconChevronRight, to: () => position + 1 },
    {
      label: "Next moment",
      Icon: IconChevronsRight,
      to: () => tradesBy(steps[position]?.seconds ?? Infinity),
    },
  ];
  const PlayIcon = player.active ? IconPlayerPause : IconPlayerPlay;
  return (
    <Stack gap="sm">
      <PriceChart
        lines={lines}
        marks={marks}
        range={asked.range}
        height={260}
        startMs={props.startMs}
        playhead={chosen === null ? undefined : (step?.seconds ?? 0)}
        onSeek={(time) => moveTo(tradesBy(time))}
      />
      <Group gap="xs" wrap="nowrap">
        <ActionIcon
          size="lg"
          aria-label={player.active ? "Pause" : "Play"}
          disabled={!last}
          onClick={togglePlaying}
        >
          <PlayIcon size={18} aria-hidden />
        </ActionIcon>
        <ActionIcon.Group>
          {jumps.map(({ label, Icon, to }) => (
            <ActionIcon
              key={label}
              size="lg"
              variant="default"
              aria-label={label}
              title={label}
              onClick={() => moveTo(to())}
            >
              <Icon size={18} aria-hidden />
            </ActionIcon>
          ))}
        </ActionIcon.Group>
        <Slider flex={1} thumbLabel="Trade" label={null} max={last || 1} value={position} onChange={moveTo} />
      </Group>
      <Group justify="space-between" gap={4} aria-live={chosen === null || player.active ? "off" : "polite"}>
        <Text size="sm" fw={500}>
          {story(asked, columns, step, position)}
        </Text>
        <Text size="sm" c="dimmed">
          {props.lines ? "Move" : "Trade"} {count(position)} of {count(last)}, at{" "}
          {duration(step?.seconds ?? 0)}
        </Text>
      </Group>
    </Stack>
  );
}
