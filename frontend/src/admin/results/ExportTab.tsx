import { Button, Code, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";
import { client, result } from "../../api/client";
import type { Registration } from "../../api/schema";
import { count } from "../../shared/format";
import { Webhooks } from "../events/Webhooks";
import { ActionButton } from "../parts/actions/actions";
import { CopyField } from "../parts/display/CopyField";
import { Notes } from "../parts/display/Notes";
import { Toggle } from "../parts/forms/Toggle";
import { Columns } from "../parts/layout/Columns";
import { Section } from "../parts/layout/Page";
import { inStudy, useStudy } from "../studies/study";

export function ExportTab() {
  return (
    <>
      <Columns min="22rem">
        <Download />
        <Hash />
      </Columns>
      <Webhooks />
    </>
  );
}

function Download() {
  const { id } = useStudy();
  const [freeText, setFreeText] = useState(false);
  return (
    <Section
      title="Export"
      hint="One zip of tidy CSVs under pseudonyms, with a codebook, settings, seeds and row counts."
    >
      <Toggle
        label="Include free text"
        description="Rationales and written answers can give away who wrote them. Read them before you publish."
        value={freeText}
        onChange={setFreeText}
      />
      <Button
        component="a"
        href={`/api/v1/studies/${id}/export?free_text=${freeText}`}
        download
        w="fit-content"
        leftSection={<IconDownload size={16} aria-hidden />}
      >
        Download the export
      </Button>
      <Text size="sm" c="dimmed">
        A reviewer needs no server to check it: <Code>hybridmarket replay EXPORT.zip</Code> works out every
        market and forecast again.
      </Text>
    </Section>
  );
}

function Hash() {
  const { id } = useStudy();
  const [hash, setHash] = useState<Registration>();
  const run = () => result(client.GET("/api/v1/studies/{study_id}/registration", inStudy(id))).then(setHash);
  return (
    <Section
      title="Register the forecasts"
      hint="Publish this hash before the outcomes exist. Resolving does not change it, so it proves that the forecasts came first."
    >
      {hash && (
        <>
          <CopyField label="SHA-256" description={`Of ${hash.files.join(", ")}.`} value={hash.sha256} />
          <Notes
            color="yellow"
            notes={[
              hash.unfinished_markets &&
                `The hash will change, with ${count(hash.unfinished_markets, "market")} not yet closed.`,
            ]}
          />
        </>
      )}
      <ActionButton
        w="fit-content"
        action={{ label: hash ? "Work it out again" : "Work out the hash", run }}
      />
    </Section>
  );
}
