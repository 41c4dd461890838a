import { Button, Card } from "@mantine/core";
import { useState } from "react";
import type { Feature } from "../../api/schema";
import { Features } from "../../shared/Item";

const FIRST = 8;

/** An item's features. A long list is folded, or it would push the ticket off a phone's screen. */
export function Facts({ features }: { features: Feature[] }) {
  const [unfolded, setUnfolded] = useState(false);
  return (
    <Card component="section" aria-label="Facts" padding="md">
      <Features features={unfolded ? features : features.slice(0, FIRST)} />
      {features.length > FIRST && (
        <Button
          variant="default"
          size="compact-sm"
          mt="sm"
          mr="auto"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          {unfolded ? "Show fewer" : `Show all ${features.length}`}
        </Button>
      )}
    </Card>
  );
}
