import { Button, Card } from "@mantine/core";
import { useState } from "react";
import type { Feature } from "../../api/schema";
import { Features } from "../../shared/Item";
import { t } from "../../shared/language";

const FIRST = 8;

/** An item's features. A long list is folded, or it would push the ticket off a phone's screen. */
export function Facts({ features }: { features: Feature[] }) {
  const [unfolded, setUnfolded] = useState(false);
  return (
    <Card component="section" aria-label={t("Facts")} padding="md">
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
          {unfolded ? t("Show fewer") : t("Show all {count}", { count: features.length })}
        </Button>
      )}
    </Card>
  );
}
