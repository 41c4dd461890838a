import { Button, Fieldset, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { DurationInput } from "../parts/forms/DurationInput";
import { ListEditor } from "../parts/forms/ListEditor";
import { Toggle } from "../parts/forms/Toggle";
import { Columns } from "../parts/layout/Columns";
import { Fold } from "../parts/layout/Fold";
import { comparedArms, TRADER_MIXES } from "./arms";
import { type Editing, presetRules } from "./editing";
import { RulesFields, setRules } from "./RulesFields";
import { ShowsFields } from "./ShowsFields";
import type { Arm } from "./types";

export function ArmsFold(editing: Editing) {
  const { design, change, defaults, fixed } = editing;
  const blank = { ...(defaults.arms[0] as Arm), name: `arm ${design.arms.length + 1}` };
  const compare = () => change({ arms: comparedArms(defaults, true) });
  return (
    <Fold
      title="Arms"
      summary={design.arms.length > 1 ? design.arms.map(({ name }) => name).join(", ") : "One for everyone"}
    >
      <Text size="sm" c="dimmed">
        Every arm trades the same items in markets of its own. People are spread evenly over the arms, by the
        seed, unless their roster has an arm column.
      </Text>
      <Fieldset variant="unstyled" disabled={fixed.includes("arms")} miw={0}>
        <Stack gap="xs">
          {design.arms.length === 1 && (design.model_id || design.language_models.length > 0) && (
            <Button variant="light" size="xs" w="fit-content" onClick={compare}>
              Compare hybrid, people and bots
            </Button>
          )}
          <ListEditor
            noun="arm"
            min={1}
            entries={design.arms}
            blank={blank}
            onChange={(arms) => change({ arms })}
          >
            {(arm, changeArm) => <ArmFields {...editing} arm={arm} changeArm={changeArm} />}
          </ListEditor>
        </Stack>
      </Fieldset>
    </Fold>
  );
}

type ArmProps = Editing & { arm: Arm; changeArm: (changes: Partial<Arm>) => void };

function ArmFields({ design, defaults, arm, changeArm }: ArmProps) {
  const differs = arm.shows || arm.duration_seconds || Object.keys(setRules(arm.rules)).length;
  function recast(label: string) {
    const { people, bots } = TRADER_MIXES.find((mix) => mix.label === label) ?? arm;
    changeArm({ people, bots });
  }
  return (
    <>
      <Columns min="11rem">
        <TextInput
          label="Arm's name"
          required
          value={arm.name}
          onChange={(event) => changeArm({ name: event.target.value })}
        />
        <NativeSelect
          label="Who trades"
          data={TRADER_MIXES.map(({ label }) => label)}
          value={TRADER_MIXES.find(({ people, bots }) => people === arm.people && bots === arm.bots)?.label}
          onChange={(event) => recast(event.target.value)}
        />
      </Columns>
      <Fold title="Its own settings" summary={differs ? "Changed" : "The same as the study's"}>
        <DurationInput
          label="Its markets stay open for"
          placeholder="The same time"
          value={arm.duration_seconds}
          onChange={(duration_seconds) => changeArm({ duration_seconds })}
        />
        <RulesFields
          rules={arm.rules}
          inherited={{ ...presetRules(defaults), ...setRules(design.rules) }}
          onChange={(changes) => changeArm({ rules: { ...arm.rules, ...changes } })}
        />
        <Toggle
          label="Its participants see different things"
          value={arm.shows !== null}
          onChange={(own) => changeArm({ shows: own ? design.shows : null })}
        />
        {arm.shows && <ShowsFields shows={arm.shows} onChange={(shows) => changeArm({ shows })} />}
      </Fold>
    </>
  );
}
