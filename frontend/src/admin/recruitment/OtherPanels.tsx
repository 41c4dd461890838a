import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Form } from "../parts/forms/Form";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";
import { changeDesign, useStudy } from "../studies/study";

export function OtherPanels() {
  const study = useStudy();
  const { design } = study;
  const [code, setCode] = useInputState(design.completion_code ?? "");
  const [address, setAddress] = useInputState(design.return_url ?? "");
  const [completion_code, return_url] = [code.trim() || null, address.trim() || null];
  return (
    <Fold title="A way back to another panel" summary={design.return_url ?? design.completion_code ?? "None"}>
      <Form
        submit="Save the way back"
        disabled={completion_code === design.completion_code && return_url === design.return_url}
        onSubmit={() => changeDesign(study, { completion_code, return_url })}
      >
        <Columns>
          <TextInput
            label="Code to show at the end"
            description="For everyone not from Prolific. Letters, digits and dashes."
            pattern="[A-Za-z0-9_\-]{1,64}"
            value={code}
            onChange={setCode}
          />
          <TextInput
            type="url"
            label="Return address"
            description="The last page links to it."
            placeholder="https://"
            value={address}
            onChange={setAddress}
          />
        </Columns>
      </Form>
    </Fold>
  );
}
