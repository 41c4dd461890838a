import { notifications } from "@mantine/notifications";
import { useState } from "react";
import { queryClient } from "../../api/client";
import { Loaded } from "../../shared/states";
import { changeDesign, hasOpened, useStudy } from "../studies/study";
import { DesignForm } from "./DesignForm";
import { useDefaults, useModel } from "./editing";
import type { Design } from "./types";

export function DesignTab() {
  const study = useStudy();
  // Only the changes are kept, so that saving does not undo what another admin changed meanwhile.
  const [changes, setChanges] = useState<Partial<Design>>({});
  const design = { ...study.design, ...changes };
  const model = useModel(design.model_id);
  async function save() {
    await changeDesign(study, changes);
    await queryClient.invalidateQueries();
    setChanges({});
    notifications.show({ color: "yes", message: "The design is saved." });
  }
  return (
    <Loaded query={useDefaults(design.preset ?? model?.preset)}>
      {(defaults) => (
        <DesignForm
          editing={{
            design,
            defaults,
            locked: hasOpened(study),
            change: (more) => setChanges((old) => ({ ...old, ...more })),
          }}
          submit="Save changes"
          disabled={!Object.keys(changes).length}
          onSubmit={save}
        />
      )}
    </Loaded>
  );
}
