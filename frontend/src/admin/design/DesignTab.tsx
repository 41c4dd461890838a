import { notifications } from "@mantine/notifications";
import { queryClient } from "../../api/client";
import { Loaded } from "../../shared/states";
import { StudyColumns, useStudyColumns } from "../launch/StudyColumns";
import { useDraftOf, useUnsaved } from "../parts/forms/drafts";
import { ModelChanges } from "../sources/ModelChanges";
import { changeDesign, hasOpened, useStudy } from "../studies/study";
import { DesignForm } from "./DesignForm";
import { useDefaults, useModel } from "./editing";

export function DesignTab() {
  const study = useStudy();
  const [design, change] = useDraftOf("design", study.design);
  const { unsaved, discard } = useUnsaved();
  const model = useModel(design.model_id);
  const columns = useStudyColumns(study.id).flatMap(({ name, shown }) => (shown ? name : []));
  async function save() {
    await changeDesign(study, design);
    await queryClient.invalidateQueries();
    discard();
    notifications.show({ color: "yes", message: "The design is saved." });
  }
  return (
    <Loaded query={useDefaults(design.preset ?? model?.preset)}>
      {(defaults) => (
        <>
          <DesignForm
            editing={{ design, change, defaults, fixed: study.fixed_fields, columns }}
            submit="Save changes"
            disabled={!unsaved}
            onSubmit={save}
          />
          {hasOpened(study) && <ModelChanges study={study} />}
          <StudyColumns studyId={study.id} />
        </>
      )}
    </Loaded>
  );
}
