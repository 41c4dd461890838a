import { Text } from "@mantine/core";
import { percent } from "../../shared/format";
import type { Quote } from "../socket/frames";
import type { Counter } from "./counter";
import { Outcomes } from "./Outcomes";

/** What a quoted trade leads to: the result either way, and where the price ends up. */
export function Deal({ quote, counter }: { quote: Quote; counter: Counter }) {
  const stake = counter.market.holding.stake_micros;
  const [pushed, settled] = [percent(quote.price), percent(quote.settled_price)];
  return (
    <div>
      <Outcomes ifYes={quote.if_yes_micros - stake} ifNo={quote.if_no_micros - stake} />
      <Text size="sm" c="dimmed" mt={8} mih="2lh">
        This moves the price to <b>{pushed}</b>.
        {settled !== pushed && (
          <>
            {" "}
            Once bots and autopilots have answered, it should settle at <b>{settled}</b>.
          </>
        )}
      </Text>
    </div>
  );
}
