import { Fold } from "../parts/layout/Fold";
import { Section } from "../parts/layout/Page";
import { SourcesFold } from "../sources/SourcesFold";
import { ArmsFold } from "./ArmsFold";
import type { Editing } from "./editing";
import { RulesFold } from "./RulesFold";
import { ScheduleFold } from "./ScheduleFold";
import { SharesFold } from "./SharesFold";
import { ShowsFold } from "./ShowsFold";
import { SimulatedFold } from "./SimulatedFold";
import { AfterFold, BeforeFold } from "./StepsFolds";

export function Options({ editing, folded }: { editing: Editing; folded: boolean }) {
  const folds = (
    <div>
      <ScheduleFold {...editing} />
      <SharesFold {...editing} />
      <SourcesFold {...editing} />
      <ArmsFold {...editing} />
      <RulesFold {...editing} />
      <SimulatedFold {...editing} />
      <ShowsFold {...editing} />
      <BeforeFold {...editing} />
      <AfterFold {...editing} />
    </div>
  );
  return (
    <Section
      title="Settings"
      hint={
        editing.fixed.length
          ? "The study has opened, so what its markets were built from is fixed. Clone it to change that."
          : "The defaults suit most studies, and you can change any of this until the markets open."
      }
    >
      {folded ? <Fold title="All settings">{folds}</Fold> : folds}
    </Section>
  );
}
