import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { api } from "../../api/client";
import { t } from "../../shared/language";
import { ErrorState } from "../../shared/states";
import { adoptProfile, mine, useProfile } from "../session";

export function Withdraw({ label }: { label: string }) {
  const profile = useProfile();
  const [asking, { open, close }] = useDisclosure();
  const withdraw = api.useMutation("post", "/api/v1/me/{participant_id}/withdraw", {
    onSuccess: adoptProfile,
  });
  return (
    <>
      <Button variant="default" onClick={open}>
        {label}
      </Button>
      <Modal
        opened={asking}
        onClose={close}
        title={t("Leave this study?")}
        closeButtonProps={{ "aria-label": t("Close") }}
      >
        <Stack>
          <Text size="sm">{t("You will not be able to trade or come back. This cannot be undone.")}</Text>
          {withdraw.error && <ErrorState error={withdraw.error} />}
          <Group justify="flex-end">
            <Button variant="default" data-autofocus onClick={close}>
              {t("Stay")}
            </Button>
            <Button color="red" loading={withdraw.isPending} onClick={() => withdraw.mutate(mine(profile))}>
              {t("Leave for good")}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
