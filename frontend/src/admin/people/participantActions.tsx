import { client, result } from "../../api/client";
import type { Exclusion, ParticipantRow, StudyDetail } from "../../api/schema";
import type { Action } from "../parts/actions/actions";
import { openDialog } from "../parts/forms/Form";
import { StillOwed } from "../payments/cost";
import { showInvitations } from "../recruitment/Invitations";
import { mailLink } from "../recruitment/Mail";
import { inStudy } from "../studies/study";
import { ItemChooser } from "./ItemChooser";

export function participantActions(
  study: StudyDetail,
  person: ParticipantRow,
  sendsMail: boolean,
): (Action | false)[] {
  const { pseudonym, standing } = person;
  const who = { params: { path: { participant_id: person.id } } };
  const exclude = (body: Exclusion) =>
    client.POST("/api/v1/participants/{participant_id}/exclude", { ...who, body });
  const active = standing === "active";
  return [
    active && sendsMail && study.status !== "closed" && person.source !== "prolific" && mailLink(person),
    active && {
      label: "Reissue link",
      confirm: {
        title: `Reissue ${pseudonym}'s link?`,
        text: sendsMail
          ? "All their links stop working, mailed ones too, and they get no mail until you mail them a link. Their trades and their stakes stay."
          : "The old link stops working and signs them out. Their trades and their stakes stay.",
      },
      run: async () =>
        showInvitations([await result(client.POST("/api/v1/participants/{participant_id}/reissue", who))]),
    },
    active && {
      label: "Exclude from an item",
      run: () =>
        openDialog(
          `Exclude ${pseudonym} from an item`,
          <ItemChooser
            studyId={study.id}
            arm={person.arm}
            submit="Exclude"
            onChoose={(item_id) => exclude({ item_id })}
          />,
        ),
    },
    ...person.excluded_items.map((item_id) => ({
      label: `Readmit to ${item_id}`,
      run: () => exclude({ item_id, excluded: false }),
    })),
    standing === "excluded" && { label: "Readmit", run: () => exclude({ excluded: false }) },
    active && {
      label: "Exclude from the study",
      danger: true,
      confirm: {
        title: `Exclude ${pseudonym}?`,
        text: "They can no longer see or trade in any market. They earn nothing. Their past trades stay, and you can readmit them.",
      },
      run: () => exclude({}),
    },
    standing !== "erased" && {
      label: "Erase",
      danger: true,
      confirm: {
        title: `Erase ${pseudonym}?`,
        text: (
          <>
            <StillOwed studyId={study.id} participant_id={person.id} />
            Their name, email, Prolific id, other roster columns, rationales and entry and exit answers are
            deleted for good, so pay them first, from a file downloaded before. Their trades and what they are
            owed stay, under the pseudonym.
          </>
        ),
      },
      run: () => client.POST("/api/v1/participants/{participant_id}/erase", who),
    },
  ];
}

export function reissueUnused(study: StudyDetail): Action {
  return {
    label: "Reissue all unused links",
    confirm: {
      title: "Reissue all unused links?",
      text: "Everyone who has not joined gets a new link, and their old one stops working.",
    },
    run: () =>
      result(client.POST("/api/v1/studies/{study_id}/participants/reissue", inStudy(study.id))).then(
        showInvitations,
      ),
  };
}
