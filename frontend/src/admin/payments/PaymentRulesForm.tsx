import { NativeSelect, TextInput } from "@mantine/core";
import { client, queryClient } from "../../api/client";
import type { Cost } from "../../api/schema";
import type { PaymentRules } from "../design/types";
import { Notes } from "../parts/display/Notes";
import { Discard } from "../parts/forms/Discard";
import { useDraftOf, useUnsaved } from "../parts/forms/drafts";
import { Form } from "../parts/forms/Form";
import { NumberField } from "../parts/forms/NumberField";
import { Toggle } from "../parts/forms/Toggle";
import { Columns } from "../parts/layout/Columns";
import { Section } from "../parts/layout/Page";
import { hasOpened, inStudy, useStudy } from "../studies/study";
import { costSentence } from "./cost";

const CENTS = 0.01;
const HINTS = {
  accuracy: "The bonus is a score of each person's own probabilities, so the truth pays best.",
  trading: "The bonus is its amount times the person's final balance over their stake.",
};
const PROLIFIC_CURRENCIES = ["GBP", "USD"];

export function PaymentRulesForm({ rules: saved, cost }: { rules: PaymentRules; cost: Cost }) {
  const study = useStudy();
  const [rules, change] = useDraftOf("rules", saved);
  const { unsaved, discard } = useUnsaved();
  async function save() {
    await client.PUT("/api/v1/studies/{study_id}/payments/rules", { ...inStudy(study.id), body: rules });
    await queryClient.invalidateQueries();
    discard();
  }
  return (
    <Section title="Rules" hint={HINTS[rules.bonus_for ?? "accuracy"]}>
      <Form submit="Save the rules" disabled={!unsaved} onSubmit={save} beside={<Discard />}>
        <Columns min="18rem">
          <NumberField
            label="Fee"
            scale={CENTS}
            value={rules.fee_cents}
            onChange={(cents) => change({ fee_cents: Math.round(cents ?? 0) })}
          />
          <NumberField
            label="Bonus for breaking even"
            scale={CENTS}
            value={rules.bonus_cents}
            onChange={(cents) => change({ bonus_cents: Math.round(cents ?? 0) })}
          />
          <TextInput
            label="Currency"
            required
            minLength={3}
            maxLength={3}
            value={rules.currency}
            onChange={(event) => change({ currency: event.target.value.toUpperCase() })}
          />
          <NativeSelect
            label="The bonus is for"
            disabled={hasOpened(study)}
            data={[
              { value: "accuracy", label: "Accuracy" },
              { value: "trading", label: "Trading" },
            ]}
            value={rules.bonus_for ?? "accuracy"}
            onChange={(event) => change({ bonus_for: event.target.value as PaymentRules["bonus_for"] })}
          />
          <NativeSelect
            label="The bonus comes from"
            data={[
              { value: "all", label: "All markets" },
              { value: "one", label: "One market, drawn at random" },
            ]}
            value={rules.bonus_from}
            onChange={(event) => change({ bonus_from: event.target.value as PaymentRules["bonus_from"] })}
          />
          <NumberField
            label="Minimum trades"
            allowDecimal={false}
            value={rules.minimum_trades}
            onChange={(trades) => change({ minimum_trades: trades ?? 0 })}
          />
          {rules.minimum_trades > 0 && (
            <NativeSelect
              label="That minimum is for"
              data={[
                { value: "bonus", label: "The bonus" },
                { value: "fee_and_bonus", label: "The fee and the bonus" },
              ]}
              value={rules.minimum_for}
              onChange={(event) => change({ minimum_for: event.target.value as PaymentRules["minimum_for"] })}
            />
          )}
        </Columns>
        <Toggle
          label="Pay only those who answer"
          description="At least one trade or stated probability, while trading is open."
          value={rules.needs_answer}
          onChange={(needs_answer) => change({ needs_answer })}
        />
        <Notes
          notes={[
            !unsaved && costSentence(cost),
            rules.bonus_for === "trading" &&
              saved.bonus_for !== "trading" &&
              "Paying for trading gives everyone the same stake, so it turns reputation off.",
            !!study.prolific_link &&
              !PROLIFIC_CURRENCIES.includes(rules.currency) &&
              "Prolific pays only in GBP or USD.",
          ]}
        />
      </Form>
    </Section>
  );
}
