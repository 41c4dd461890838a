import { useOutletContext } from "react-router";
import { api, client } from "../../api/client";
import type { StudyDetail } from "../../api/schema";
import { useServerTime } from "../../shared/clock";
import type { Design } from "../design/types";
import { useUnsaved } from "../parts/forms/drafts";

/** How often a page that shows live figures asks for them again. */
export const LIVE_MS = 1000;

/** A study, kept fresh. It also sets the clock of every countdown to the server's. */
export function useLiveStudy(id: string) {
  const query = api.useQuery("get", "/api/v1/studies/{study_id}", inStudy(id), { refetchInterval: LIVE_MS });
  useServerTime(query.isFetchedAfterMount && query.data?.now);
  return query;
}

/** The study whose tab is showing. */
export const useStudy = useOutletContext<StudyDetail>;

/** The request options that name a study. */
export function inStudy(study_id: string) {
  return { params: { path: { study_id } } };
}

/** The same, with a query string. */
export function queryStudy<Query>(study_id: string, query: Query) {
  return { params: { path: { study_id }, query } };
}

export function changeDesign(study: StudyDetail, changes: Partial<Design>) {
  return client.PUT("/api/v1/studies/{study_id}", {
    ...inStudy(study.id),
    body: { ...study.design, ...changes },
  });
}

/** The names of the study's tabs that hold changes which were never saved. */
export function useUnsavedTabs(id: string): string[] {
  const tabs = {
    Design: useUnsaved(`/admin/studies/${id}/design`),
    Payments: useUnsaved(`/admin/studies/${id}/payments`),
  };
  return Object.entries(tabs).flatMap(([name, { unsaved }]) => (unsaved ? [name] : []));
}

export function hasOpened({ status }: StudyDetail): boolean {
  return status !== "draft";
}
