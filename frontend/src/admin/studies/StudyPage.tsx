import { Alert, Anchor } from "@mantine/core";
import { IconAlertTriangle, IconPlugConnectedX } from "@tabler/icons-react";
import { Link, Outlet, useLocation, useParams } from "react-router";
import type { StudyDetail } from "../../api/schema";
import { Countdown } from "../../shared/Countdown";
import { count, dateTime } from "../../shared/format";
import { Loaded, messageOf } from "../../shared/states";
import { StatusBadge } from "../parts/display/StatusBadge";
import { dotted } from "../parts/display/words";
import { LinkTabs } from "../parts/layout/LinkTabs";
import { Page } from "../parts/layout/Page";
import { CallsNotice } from "../sources/CallsNotice";
import { StudyControls } from "./StudyControls";
import { useLiveStudy, useUnsavedTabs } from "./study";

/** After the markets, in the order in which a study needs them. */
const TABS = ["Design", "People", "Monitor", "Payments", "Report", "Export"];

export function StudyPage() {
  const { id = "" } = useParams();
  const { pathname } = useLocation();
  const query = useLiveStudy(id);
  const home = `/admin/studies/${id}`;
  const unsaved = useUnsavedTabs(id);
  const tabs = TABS.map((name) => ({
    label: unsaved.includes(name) ? `${name} (unsaved)` : name,
    to: `${home}/${name.toLowerCase()}`,
  }));
  return (
    <Loaded query={query}>
      {(study) => (
        <Page
          key={study.id}
          title={study.name}
          back={{ to: "/admin", label: "Studies" }}
          badge={<StatusBadge status={study.status} />}
          lead={<Summary study={study} />}
          actions={<StudyControls study={study} />}
        >
          {query.error && (
            <Alert
              color="red"
              icon={<IconPlugConnectedX aria-hidden />}
              title="These figures are out of date"
            >
              {messageOf(query.error)}
            </Alert>
          )}
          {study.rehearsal_of && (
            <Alert role="note">
              This is a rehearsal with simulated people. It changes nothing in{" "}
              <Anchor component={Link} to={`/admin/studies/${study.rehearsal_of}`} inherit underline="always">
                the real study
              </Anchor>
              , and you can delete it. Simulated people trade, but are not counted as participants or paid.
            </Alert>
          )}
          {study.closed_while_down > 0 && (
            <Alert
              color="yellow"
              icon={<IconAlertTriangle aria-hidden />}
              title={`${count(study.closed_while_down, "market")} closed while the server was down`}
            >
              Each closed as of its planned time, with every confirmed trade, but people had less time to
              trade. They are marked in the list of markets. Void any that you do not want to count.
            </Alert>
          )}
          {study.design.language_models.length > 0 && <CallsNotice study={study} />}
          <LinkTabs
            label="Study"
            tabs={[{ label: "Markets", to: home }, ...tabs]}
            current={tabs.find(({ to }) => pathname.startsWith(to))?.to ?? home}
          />
          <Outlet context={study} />
        </Page>
      )}
    </Loaded>
  );
}

function Summary({ study }: { study: StudyDetail }) {
  const arms = study.design.arms.length;
  const facts = [
    count(study.items, "item"),
    arms > 1 && count(arms, "arm"),
    count(study.participants, "participant"),
  ];
  return (
    <>
      {dotted(...facts)}
      {study.status === "scheduled" && ` · opens ${dateTime(study.opens_at)}`}
      {study.status === "open" && study.closes_at && (
        <>
          {study.market_counts.pending || study.design.ongoing
            ? " · the open markets close within "
            : " · closes in "}
          <Countdown until={study.closes_at} />
        </>
      )}
    </>
  );
}
