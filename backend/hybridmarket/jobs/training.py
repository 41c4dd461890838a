"""The job that trains a model and scores it."""

from typing import Any

from hybridmarket import data
from hybridmarket.datasets.stored import load_table
from hybridmarket.jobs.worker import Job
from hybridmarket.models.stored import model_row
from hybridmarket.models.training import fit
from hybridmarket.studies.learning.teaching import taught_items


def run(job: Job) -> dict[str, Any]:
    with job.database.read() as connection:
        row = model_row(connection, job.id)
        table = load_table(connection, row.dataset_id, row.roles)
        schema = data.schema_of(table.features)
        schema.update(dict.fromkeys(table.texts.columns, "text"))
        taught = taught_items(connection, row.study_ids, schema, table.roles) if row.study_ids else None
    return fit(
        table,
        preset=row.preset,
        seed=row.seed,
        hold_out=row.hold_out,
        taught=taught,
        encoder=row.roles.get("encoder"),
        progress=job.report,
    )
