import { Card } from "@mantine/core";
import { IconReportAnalytics } from "@tabler/icons-react";
import { api } from "../../api/client";
import type { Report } from "../../api/schema";
import { count, score } from "../../shared/format";
import { Empty, Loaded } from "../../shared/states";
import { Columns } from "../parts/layout/Columns";
import { Section } from "../parts/layout/Page";
import { DataTable } from "../parts/tables/DataTable";
import { inStudy, LIVE_MS, useStudy } from "../studies/study";
import { CalibrationSection } from "./CalibrationSection";
import { Differences } from "./Differences";
import { scoredKinds } from "./metrics";
import { PeopleScores } from "./PeopleScores";
import { Scores } from "./Scores";
import { TeachBots } from "./TeachBots";

export function ReportTab() {
  const study = useStudy();
  const query = api.useQuery("get", "/api/v1/studies/{study_id}/report", inStudy(study.id), {
    refetchInterval: 10 * LIVE_MS,
  });
  return (
    <Loaded query={query}>
      {(report) => (
        <>
          {scoredKinds(report).length ? (
            <Scores report={report} />
          ) : (
            <Card>
              <Empty title="Nothing to score yet" icon={<IconReportAnalytics />}>
                Scores appear once an item has an outcome.
              </Empty>
            </Card>
          )}
          <Differences report={report} />
          <Columns min="22rem">
            {report.resolved_items > 0 && <CalibrationSection forecasts={report.forecasts} />}
            <Turnout report={report} />
          </Columns>
          <PeopleScores report={report} />
          <TeachBots />
        </>
      )}
    </Loaded>
  );
}

function Turnout({ report }: { report: Report }) {
  return (
    <Section title="Turnout">
      <DataTable
        label="Turnout"
        rows={report.turnout}
        columns={[
          { header: "Arm", kind: "main", cell: ({ arm }) => arm },
          { header: "Assigned", kind: "number", cell: ({ assigned }) => count(assigned) },
          { header: "Joined", kind: "number", cell: ({ joined }) => count(joined) },
          { header: "Answered", kind: "number", cell: ({ traded }) => count(traded) },
          {
            header: "Traders per market",
            kind: "number",
            cell: ({ people_per_market }) => score(people_per_market, 1),
          },
        ]}
      />
    </Section>
  );
}
