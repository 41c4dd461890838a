import { SimpleGrid, Text } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { useState } from "react";
import { useNavigate } from "react-router";
import { client, result } from "../../api/client";
import type { StudyDetail } from "../../api/schema";
import { duration } from "../../shared/format";
import { DateField } from "../parts/forms/DateField";
import { DurationInput } from "../parts/forms/DurationInput";
import { Form } from "../parts/forms/Form";
import { NumberField } from "../parts/forms/NumberField";
import { inStudy } from "./study";

export function ScheduleForm({ studyId }: { studyId: string }) {
  const [at, setAt] = useState<string | null>(null);
  const schedule = () =>
    client
      .POST("/api/v1/studies/{study_id}/open", {
        ...inStudy(studyId),
        body: { at },
      })
      .then(modals.closeAll);
  return (
    <Form submit="Schedule" onSubmit={schedule} cancel>
      <DateField
        label="Open at"
        none="In your own time zone. Participants see the same instant in theirs."
        required
        data-autofocus
        value={at}
        onChange={setAt}
      />
    </Form>
  );
}

export function ExtendForm({ studyId }: { studyId: string }) {
  const [seconds, setSeconds] = useState<number | null>(300);
  const extend = () =>
    client
      .POST("/api/v1/studies/{study_id}/extend", { ...inStudy(studyId), body: { seconds: seconds ?? 0 } })
      .then(modals.closeAll);
  return (
    <Form submit="Extend" onSubmit={extend} cancel>
      <DurationInput label="Extra time" required value={seconds} onChange={setSeconds} />
    </Form>
  );
}

const REHEARSAL_SECONDS = 30;
/** The server speeds no round up to less than this. */
const SHORTEST_ROUND_SECONDS = 2;

export function RehearseForm({ study }: { study: StudyDetail }) {
  const navigate = useNavigate();
  const { duration_seconds, items_per_round, arms } = study.design;
  const rounds = items_per_round ? Math.ceil(study.items / items_per_round) : 1;
  // A round lasts as long as its longest arm. Beside people, an arm of bots alone takes next to no time.
  const timed = arms.filter(
    (arm) => arm.people || arm.duration_seconds || !arms.some(({ people }) => people),
  );
  const round = Math.max(...timed.map((arm) => arm.duration_seconds ?? duration_seconds));
  const [body, change] = useSetState({
    people: 10,
    speed: Math.min(Math.ceil((round * rounds) / REHEARSAL_SECONDS) || 1, 100_000),
  });
  const seconds = rounds * Math.max(round / (body.speed || 1), Math.min(round, SHORTEST_ROUND_SECONDS));
  async function rehearse() {
    const { id } = await result(
      client.POST("/api/v1/studies/{study_id}/rehearse", { ...inStudy(study.id), body }),
    );
    navigate(`/admin/studies/${id}`);
  }
  return (
    <Form submit="Start the rehearsal" onSubmit={rehearse} cancel>
      <SimpleGrid cols={2}>
        <NumberField
          required
          label="Simulated people"
          min={1}
          allowDecimal={false}
          value={body.people}
          onChange={(people) => change({ people: people ?? 0 })}
        />
        <NumberField
          required
          label="Times as fast"
          min={1}
          value={body.speed}
          onChange={(speed) => change({ speed: speed ?? 0 })}
        />
      </SimpleGrid>
      <Text size="sm" c="dimmed">
        A copy of this study runs for about {duration(seconds)}. This one stays untouched.
      </Text>
    </Form>
  );
}
