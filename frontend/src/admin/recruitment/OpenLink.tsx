import { Center, NativeSelect, Stack } from "@mantine/core";
import { useState } from "react";
import { type Action, ActionButton } from "../parts/actions/actions";
import { CopyField } from "../parts/display/CopyField";
import { QrCode } from "../parts/display/QrCode";
import { Form } from "../parts/forms/Form";
import { NumberField } from "../parts/forms/NumberField";
import { Fold } from "../parts/layout/Fold";
import { Section } from "../parts/layout/Page";
import { changeDesign, useStudy } from "../studies/study";

export function OpenLink() {
  const study = useStudy();
  const link = study.open_link;
  const [seats, setSeats] = useState(study.design.seats);
  const [seats_per_address, setPerAddress] = useState(study.design.seats_per_address);
  const [shared_computers, setShared] = useState(study.design.shared_computers);
  const limits = { seats, seats_per_address, shared_computers };
  const unchanged = Object.entries(limits).every(
    ([name, value]) => study.design[name as keyof typeof limits] === value,
  );
  const turnOff: Action = { label: "Turn off", run: () => changeDesign(study, { open_link: false }) };
  const save = () => changeDesign(study, { open_link: true, ...limits });
  return (
    <Section title="Open link" hint="One link and QR code for everyone, such as a class.">
      {link && (
        <Stack gap="xs">
          <Center>
            <QrCode link={link} size="9rem" />
          </Center>
          <CopyField label="Link" value={link} />
        </Stack>
      )}
      <Form
        submit={link ? "Save the limit" : "Turn on the open link"}
        disabled={!!link && unchanged}
        onSubmit={save}
        beside={link && <ActionButton action={turnOff} />}
      >
        <NumberField
          label="Seats"
          placeholder="No limit"
          min={1}
          allowDecimal={false}
          value={seats}
          onChange={setSeats}
        />
        {link && (
          <Fold title="More limits">
            <NumberField
              label="From one network in an hour"
              placeholder="Follows the people expected"
              min={1}
              allowDecimal={false}
              value={seats_per_address}
              onChange={setPerAddress}
            />
            <NativeSelect
              label="People may share a browser"
              data={[
                { value: "null", label: "If there is one arm and no pay" },
                { value: "true", label: "Yes" },
                { value: "false", label: "No" },
              ]}
              value={String(shared_computers)}
              onChange={(event) => setShared(JSON.parse(event.target.value))}
            />
          </Fold>
        )}
      </Form>
    </Section>
  );
}
