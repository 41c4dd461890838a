import { client, result } from "../../api/client";
import type { Column, DatasetDetail } from "../../api/schema";

const LATEST = 10;

/** The roles that say what a column is, and not only what was guessed of one file's values. */
function carriesOver({ role, distinct }: Column): boolean {
  return role === "id" || role === "group" || role === "forecast" || (role === "ignored" && distinct > 1);
}

/**
 * Gives a new table the roles of the latest one with the same columns, and that one's name if any changed.
 * Without its id, a corrected table would add all its rows to a study a second time.
 */
export async function takeEarlierRoles(dataset: DatasetDetail): Promise<string | undefined> {
  const earlier = await latestLike(dataset);
  if (!earlier) return;
  const guessed = new Map(dataset.columns.map(({ name, role }) => [name, role]));
  const changed = earlier.columns.filter(carriesOver).filter(({ name, role }) => role !== guessed.get(name));
  if (!changed.length) return;
  await client.PATCH("/api/v1/datasets/{dataset_id}", {
    params: { path: { dataset_id: dataset.id } },
    body: { roles: Object.fromEntries(changed.map(({ name, role }) => [name, role])) },
  });
  return earlier.name;
}

async function latestLike(dataset: DatasetDetail): Promise<DatasetDetail | undefined> {
  const names = ({ columns }: DatasetDetail) => JSON.stringify(columns.map(({ name }) => name).sort());
  const listed = await result(client.GET("/api/v1/datasets", { params: { query: { limit: LATEST + 1 } } }));
  const others = listed
    .filter(({ id }) => id !== dataset.id)
    .map(({ id }) =>
      result(client.GET("/api/v1/datasets/{dataset_id}", { params: { path: { dataset_id: id } } })),
    );
  return (await Promise.all(others)).find((other) => names(other) === names(dataset));
}
