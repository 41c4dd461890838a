import { client } from "../../api/client";
import type { MarketRow, StudyDetail } from "../../api/schema";
import { count } from "../../shared/format";
import type { Action } from "../parts/actions/actions";
import { openDialog } from "../parts/forms/Form";
import { inStudy } from "../studies/study";
import { ResolveForm } from "./ResolveForm";

/** What can be done about a market's outcome. An item has one outcome, so each acts on every arm. */
export function resolving(study: StudyDetail, market: MarketRow): Action[] {
  const { item_id, question, status } = market;
  const item = `“${question}”${study.design.arms.length > 1 ? " This holds in every arm." : ""}`;
  if (status === "pending") return [];
  if (status === "resolved" || status === "void") {
    return [
      {
        label: "Undo the resolution",
        confirm: {
          title: "Undo this resolution?",
          text: market.opens_at
            ? `${item} It goes back to closed. Scores, bonuses and stakes in markets not yet open follow.`
            : `${item} It has never opened, and waits for its turn again.`,
        },
        run: () =>
          client.POST("/api/v1/studies/{study_id}/items/undo", { ...inStudy(study.id), body: { item_id } }),
      },
    ];
  }
  const ending = status === "closed" ? "" : " Trading on it ends now, and cannot start again.";
  const text = `${item} Participants see the outcome at once.${ending}`;
  const resolve = (outcome: string | number) =>
    client.POST("/api/v1/studies/{study_id}/items/resolve", {
      ...inStudy(study.id),
      body: { item_id, outcome },
    });
  const voiding = {
    label: "Void",
    danger: true,
    confirm: { title: "Void?", text: `${item} Everyone gets their stake back.${ending}` },
    run: () => resolve("void"),
  };
  if (market.options || market.range) {
    const run = () => openDialog("How did it turn out?", <ResolveForm {...{ market, text, resolve }} />);
    return [{ label: "Resolve", run }, voiding];
  }
  const sides = ["yes", "no"].map((side) => ({
    label: `Resolve ${side}`,
    confirm: { title: `Resolve ${side}?`, text },
    run: () => resolve(side),
  }));
  return [...sides, voiding];
}

export function closing({ id, question, status }: MarketRow): Action | false {
  return (
    (status === "open" || status === "paused") && {
      label: "Close this market",
      confirm: {
        title: "Close this market now?",
        text: `Trading on “${question}” ends, and cannot start again.`,
      },
      run: () => client.POST("/api/v1/markets/{market_id}/close", { params: { path: { market_id: id } } }),
    }
  );
}

export function removing(study: StudyDetail, { item_id, question, status }: MarketRow): Action | false {
  return (
    status === "pending" && {
      label: "Remove the item",
      danger: true,
      confirm: {
        title: "Remove this item?",
        text: `“${question}” leaves the study, with its market in every arm.`,
      },
      run: () =>
        client.POST("/api/v1/studies/{study_id}/items/remove", { ...inStudy(study.id), body: { item_id } }),
    }
  );
}

export function resolveKnown(study: StudyDetail): Action {
  return {
    label: "Resolve by known labels",
    confirm: {
      title: `Resolve ${count(study.awaiting_known_label, "closed market")}?`,
      text: "Each takes the label that its item came with. Participants see the outcomes at once.",
    },
    run: () => client.POST("/api/v1/studies/{study_id}/resolve-known", inStudy(study.id)),
  };
}
