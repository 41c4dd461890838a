import { Radio, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { Form } from "../parts/forms/Form";
import { SearchBox } from "../parts/tables/paging";
import { queryStudy } from "../studies/study";

type Props = { studyId: string; arm: string; submit: string; onChoose: (itemId: string) => Promise<unknown> };

/** Finds one of a study's items by its question or id. */
export function ItemChooser({ studyId, arm, submit, onChoose }: Props) {
  const [q, setQ] = useState<string>();
  const [itemId, setItemId] = useState("");
  const page = api.useQuery(
    "get",
    "/api/v1/studies/{study_id}/markets",
    queryStudy(studyId, { q, arm, limit: 6 }),
    {
      placeholderData: keepPreviousData,
    },
  );
  return (
    <Form submit={submit} disabled={!itemId} onSubmit={() => onChoose(itemId).then(modals.closeAll)} cancel>
      <div>
        <SearchBox
          label="Search the questions"
          onSearch={(words) => {
            setQ(words);
            // The chosen item may no longer be on show.
            setItemId("");
          }}
        />
      </div>
      <Loaded query={page}>
        {({ markets, total }) => (
          <Radio.Group aria-label="Item" value={itemId} onChange={setItemId}>
            <Stack gap="xs">
              {markets.map(({ item_id: id, question }) => (
                <Radio key={id} value={id} label={question} description={id} />
              ))}
              {!total && <Text size="sm">No item matches.</Text>}
              {total > markets.length && (
                <Text size="sm" c="dimmed">
                  Search to find the other {count(total - markets.length)}.
                </Text>
              )}
            </Stack>
          </Radio.Group>
        )}
      </Loaded>
    </Form>
  );
}
