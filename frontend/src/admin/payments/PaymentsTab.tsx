import { IconCoins } from "@tabler/icons-react";
import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Amounts } from "../../api/schema";
import { count, score } from "../../shared/format";
import { money } from "../../shared/money";
import { Empty, Loaded } from "../../shared/states";
import { dotted } from "../parts/display/words";
import { Columns } from "../parts/layout/Columns";
import { Section } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { Pager, useListQuery } from "../parts/tables/paging";
import { LIVE_MS, queryStudy, useStudy } from "../studies/study";
import { Batches, Due } from "./Batches";
import { PaymentRulesForm } from "./PaymentRulesForm";

export function PaymentsTab() {
  const list = useListQuery();
  const query = api.useQuery(
    "get",
    "/api/v1/studies/{study_id}/payments",
    queryStudy(useStudy().id, list.query),
    {
      placeholderData: keepPreviousData,
      refetchInterval: 10 * LIVE_MS,
    },
  );
  return (
    <Loaded query={query}>
      {(page) => (
        <>
          <PaymentRulesForm rules={page.rules} cost={page.cost} />
          <Columns min="22rem">
            <Due kind="fee" page={page} />
            <Due kind="bonus" page={page} />
          </Columns>
          {page.batches.length > 0 && <Batches batches={page.batches} />}
          <Section title="Earnings">
            <DataTable
              label="Earnings"
              rows={page.rows}
              rowKey={({ participant_id }) => participant_id}
              empty={<Empty title="Nobody has joined yet" icon={<IconCoins />} />}
              columns={[
                {
                  header: "Participant",
                  kind: "main",
                  cell: ({ pseudonym, name, prolific_id, drawn_item_id, reason }) => (
                    <NameCell
                      name={pseudonym}
                      note={dotted(name, prolific_id, drawn_item_id && `drew ${drawn_item_id}`, reason)}
                    />
                  ),
                },
                { header: "Trades", kind: "number", from: "sm", cell: ({ trades }) => count(trades) },
                {
                  header: "Multiple",
                  kind: "number",
                  from: "sm",
                  cell: ({ multiple }) => score(multiple),
                },
                {
                  header: "Fee",
                  kind: "number",
                  cell: ({ fee }) => <Earned amounts={fee} currency={page.rules.currency} />,
                },
                {
                  header: "Bonus",
                  kind: "number",
                  cell: ({ bonus, waiting }) =>
                    waiting && !bonus.paid_cents ? (
                      "–"
                    ) : (
                      <Earned amounts={bonus} currency={page.rules.currency} />
                    ),
                },
              ]}
            />
            <Pager {...list} total={page.total} />
          </Section>
        </>
      )}
    </Loaded>
  );
}

function Earned({ amounts, currency }: { amounts: Amounts; currency: string }) {
  const { earned_cents, paid_cents } = amounts;
  const paid = paid_cents === earned_cents ? "paid" : `${money(paid_cents, currency)} paid`;
  return <NameCell name={money(earned_cents, currency)} note={paid_cents > 0 && paid} />;
}
