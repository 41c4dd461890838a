import { Alert, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { Camp, Explanation, Reason, SimilarCase } from "../api/schema";
import classes from "./BotReasons.module.css";
import { count, percent, score } from "./format";
import { Features } from "./Item";

/** Why the bots think what they do: the facts that moved them, who holds which side, and similar cases. */
export function BotReasons({ explanation }: { explanation: Explanation }) {
  const { probability, unusual, reasons, camps, similar } = explanation;
  return (
    <Stack gap="sm">
      <Text size="sm">
        {probability === null ? (
          "No bot knows enough about this one to trade on it."
        ) : (
          <>
            On their own, the bots would say <b>{percent(probability)}</b>.
          </>
        )}
      </Text>
      {unusual && (
        <Alert role="note" color="yellow" p="sm" icon={<IconAlertTriangle aria-hidden />}>
          This is unlike anything the bots were trained on, so trust them less.
        </Alert>
      )}
      {reasons.length > 0 && <Reasons reasons={reasons} />}
      {camps.length > 0 && <Camps camps={camps} />}
      {similar.length > 0 && <Cases cases={similar} />}
    </Stack>
  );
}

function Reasons({ reasons }: { reasons: Reason[] }) {
  const largest = Math.max(...reasons.map(({ effect }) => Math.abs(effect)));
  return (
    <table className={classes.table}>
      <caption>What moved them, in percentage points</caption>
      <tbody>
        {reasons.map(({ feature, value, effect }) => (
          <tr key={feature} data-side={effect > 0 ? "yes" : "no"}>
            <th scope="row">
              {feature}
              {value !== null && <span className={classes.aside}> is {value}</span>}
            </th>
            <td className={classes.bar} aria-hidden>
              <span style={{ width: `${(100 * Math.abs(effect)) / largest}%` }} />
            </td>
            <td className={classes.side}>
              {score(Math.abs(effect), 1)} to {effect > 0 ? "YES" : "NO"}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Camps({ camps }: { camps: Camp[] }) {
  return (
    <table className={classes.table}>
      <caption>Who is on which side</caption>
      <tbody>
        {camps.map(({ name, side, bots, money_share, belief, shares }) => (
          <tr key={name + side} data-side={side}>
            <th scope="row">
              {name.replaceAll("_", " ")}{" "}
              <span className={classes.aside}>
                ({count(bots, "bot")}, {percent(money_share)} of their money)
              </span>
            </th>
            <td className={classes.side}>
              {belief === null
                ? count(shares, `${side.toUpperCase()} share`)
                : `${percent(belief)}, so ${side.toUpperCase()}`}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Cases({ cases }: { cases: SimilarCase[] }) {
  return (
    <div>
      <Text size="xs" c="dimmed">
        The most similar cases that they learned from
      </Text>
      {cases.map(({ row, label, features }) => (
        <details key={row} className={classes.case}>
          <summary>
            Case {row}, which was {label === 1 ? "YES" : label === 0 ? "NO" : `forecast at ${percent(label)}`}
          </summary>
          <Features features={Object.entries(features).map(([label, value]) => ({ label, value }))} />
        </details>
      ))}
    </div>
  );
}
