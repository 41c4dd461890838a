import { Alert, Card, Stack, Tabs } from "@mantine/core";
import { IconAlertTriangle, IconCheck, IconHourglass } from "@tabler/icons-react";
import { useState } from "react";
import { BeliefForm } from "./BeliefForm";
import { BlindForm } from "./BlindForm";
import { type Counter, EXPIRY_MS, useCounter } from "./counter";
import { OneShareForm } from "./OneShareForm";
import { SellForm } from "./SellForm";
import { SideForm } from "./SideForm";

/** Every way to trade in one open market. */
export function Ticket(props: Parameters<typeof useCounter>[0]) {
  const counter = useCounter(props);
  return (
    <Card component="section" aria-label="Trade" pt={counter.market.price === null ? "lg" : "xs"}>
      {counter.market.price === null ? <BlindForm counter={counter} /> : <Ways counter={counter} />}
      <div role="status">
        <Notice counter={counter} />
      </div>
    </Card>
  );
}

function Ways({ counter }: { counter: Counter }) {
  const { allowed, market } = counter;
  const sellable = (["yes", "no"] as const).filter((side) => allowed.selling && market.holding[side]);
  const first = allowed.one_share ? "side" : "belief";
  const [way, setWay] = useState<string | null>(first);
  if (way === "sell" && !sellable.length) setWay(first);
  return (
    <Tabs
      value={way}
      onChange={(way) => {
        setWay(way);
        counter.clearNotice();
      }}
      keepMounted={false}
    >
      <Tabs.List grow mb="md">
        <Tabs.Tab value="belief">Probability</Tabs.Tab>
        <Tabs.Tab value="side">Yes or no</Tabs.Tab>
        {sellable.length > 0 && <Tabs.Tab value="sell">Sell</Tabs.Tab>}
      </Tabs.List>
      <Tabs.Panel value="belief">
        <BeliefForm counter={counter} />
      </Tabs.Panel>
      <Tabs.Panel value="side">
        {allowed.one_share ? <OneShareForm counter={counter} /> : <SideForm counter={counter} />}
      </Tabs.Panel>
      <Tabs.Panel value="sell">
        <Stack gap="xl">
          {sellable.map((side) => (
            <SellForm key={side} counter={counter} side={side} />
          ))}
        </Stack>
      </Tabs.Panel>
    </Tabs>
  );
}

function Notice({ counter: { busy, ready, notice } }: { counter: Counter }) {
  const look = { role: "none", mt: "sm", p: "sm" };
  if (busy && !ready) {
    return (
      <Alert {...look} color="yellow" icon={<IconHourglass aria-hidden />}>
        Waiting to hear whether your order arrived. It cannot be placed twice, or more than {EXPIRY_MS / 1000}{" "}
        seconds after your click.
      </Alert>
    );
  }
  if (!notice) return null;
  const [color, Icon] = notice.kind === "done" ? ["ink", IconCheck] : ["red", IconAlertTriangle];
  return (
    <Alert {...look} color={color} icon={<Icon aria-hidden />}>
      {notice.text}
    </Alert>
  );
}
