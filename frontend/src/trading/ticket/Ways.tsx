import { Tabs } from "@mantine/core";
import type { ReactNode } from "react";
import type { TicketState } from "./useTicket";

type Props = {
  ticket: TicketState;
  ways: ({ key: string; label: string; form: ReactNode } | false)[];
  chosen: string | null;
  onChoose(key: string | null): void;
};

/** A tab for each way to trade. */
export function Ways({ ticket, ways, chosen, onChoose }: Props) {
  const offered = ways.filter((way) => !!way);
  return (
    <Tabs
      value={chosen}
      onChange={(key) => {
        onChoose(key);
        ticket.clearNotice();
      }}
      keepMounted={false}
    >
      <Tabs.List grow mb="md">
        {offered.map(({ key, label }) => (
          <Tabs.Tab key={key} value={key} px={6}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {offered.map(({ key, form }) => (
        <Tabs.Panel key={key} value={key}>
          {form}
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
