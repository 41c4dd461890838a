import { Button } from "@mantine/core";
import { IconPresentation } from "@tabler/icons-react";
import { api } from "../../api/client";
import type { Turnout } from "../../api/schema";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { Stats } from "../parts/display/Stats";
import { Section } from "../parts/layout/Page";
import { DataTable, numberColumn } from "../parts/tables/DataTable";
import { inStudy, LIVE_MS, useStudy } from "../studies/study";
import { Announcements } from "./Announcements";
import { Coverage } from "./Coverage";
import { Participants } from "./Participants";

const FIGURES = [
  ["enrolled", "Enrolled"],
  ["joined", "Joined"],
  ["present", "Here now"],
  ["traded", "Have answered"],
  ["finished", "Finished"],
] as const;

export function MonitorTab() {
  const study = useStudy();
  const monitor = api.useQuery("get", "/api/v1/studies/{study_id}/monitor", inStudy(study.id), {
    refetchInterval: LIVE_MS,
  });
  return (
    <Loaded query={monitor}>
      {({ total, arms, announcements }) => (
        <>
          <Section
            title="Turnout"
            actions={
              <Button
                component="a"
                href={study.projector_link}
                target="_blank"
                variant="default"
                leftSection={<IconPresentation size={16} aria-hidden />}
              >
                Projector page
              </Button>
            }
          >
            <Stats stats={FIGURES.map(([figure, label]) => ({ label, value: count(total[figure]) }))} />
            {arms.length > 1 && (
              <DataTable
                label="Turnout by arm"
                rows={arms}
                columns={[
                  { header: "Arm", kind: "main", cell: ({ arm }) => arm },
                  ...FIGURES.map(([figure, header]) =>
                    numberColumn(header, (arm: Turnout) => count(arm[figure])),
                  ),
                ]}
              />
            )}
          </Section>
          <Coverage />
          <Announcements sent={announcements} />
          <Participants />
        </>
      )}
    </Loaded>
  );
}
