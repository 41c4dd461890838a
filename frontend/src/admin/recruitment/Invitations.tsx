import { Button, Group, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { IconDownload } from "@tabler/icons-react";
import type { Invitation } from "../../api/schema";
import { count } from "../../shared/format";
import { downloadCsv } from "../parts/actions/downloads";
import { CopyField } from "../parts/display/CopyField";
import { openDialog } from "../parts/forms/Form";
import { Pager, useListQuery } from "../parts/tables/paging";
import { useSendsMail } from "./Mail";

/** Links cannot be shown again, so only Done closes their dialog, and no stray click or key. */
export function showInvitations(invitations: Invitation[]) {
  openDialog(count(invitations.length, "new link"), <Invitations invitations={invitations} />, {
    size: "lg",
    closeOnClickOutside: false,
    closeOnEscape: false,
    withCloseButton: false,
  });
}

function Invitations({ invitations }: { invitations: Invitation[] }) {
  const list = useListQuery(6);
  const mailable = useSendsMail() && invitations.some(({ email }) => email);
  const { offset, limit } = list.query;
  const save = () =>
    downloadCsv("links.csv", [
      ["name", "email", "pseudonym", "arm", "link"],
      ...invitations.map(({ name, email, pseudonym, arm, link }) => [name, email, pseudonym, arm, link]),
    ]);
  return (
    <Stack>
      <Text size="sm" c="dimmed">
        Links are shown only now, so save them before you close this. A lost one can be reissued.
        {mailable && " To have them mailed, close this and send the invitations under Mail."}
      </Text>
      <Stack gap="xs">
        {invitations.slice(offset, offset + limit).map(({ id, name, email, pseudonym, link }) => (
          <CopyField key={id} label={`Link for ${name ?? email ?? pseudonym}`} value={link} />
        ))}
      </Stack>
      <Pager {...list} total={invitations.length} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={modals.closeAll}>
          Done
        </Button>
        <Button leftSection={<IconDownload size={16} aria-hidden />} data-autofocus onClick={save}>
          Download as CSV
        </Button>
      </Group>
    </Stack>
  );
}
