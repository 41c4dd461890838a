"""Commands and a study's steps, at a usual size and at ten times that: `python -m benchmarks.growth`.

Commands are timed whole, start-up included, on made-up tables.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

from benchmarks.rest import table
from hybridmarket.store import Database
from tests.support.models import add_model
from tests.support.servers import COMMAND, ProcessServer, settings_for
from tests.support.sockets import launch

Times = dict[str, float]


@contextmanager
def timing(times: Times, what: str) -> Iterator[None]:
    started = perf_counter()
    yield
    times[what] = perf_counter() - started


def commands(folder: Path, scale: int) -> Times:
    rows, random = 300 * scale, np.random.default_rng(0)
    table(rows).to_csv(folder / "rows.csv", index_label="id")
    table(10_000 * scale).to_csv(folder / "new.csv", index=False)
    beliefs = {"id": np.repeat(range(rows), 10), "person_id": [*range(10)] * rows}
    pd.DataFrame(beliefs | {"probability": random.random(10 * rows)}).to_csv(folder / "beliefs.csv", index=False)
    times: Times = {}
    for what, arguments in {
        "`train`, 300 rows": "train rows.csv --id id --out model",
        "`evaluate`, 300 rows": "evaluate rows.csv --id id",
        "`predict`, 10,000 rows": "predict model new.csv",
        "`predict --explain`, 300 rows": "predict model rows.csv --explain",
        "`ablate`, 300 rows": "ablate rows.csv --id id --out ablation --traders gt:0.001,random:0.1",
        "`backtest`, 300 rows and 3,000 beliefs": "backtest rows.csv --id id --beliefs beliefs.csv",
    }.items():
        with timing(times, what):
            subprocess.run([*COMMAND, *arguments.split()], cwd=folder, check=True, capture_output=True)
    return times


def study_steps(folder: Path, scale: int) -> Times:
    times: Times = {}
    with ProcessServer(settings_for(folder)) as server, closing(Database(server.settings.database)) as database:
        admin, model_id = server.admin, add_model(database)
        launch(admin, model_id)  # The first study loads the model.
        with timing(times, "Create, invite and open: 100 markets, 100 people"):
            study = launch(admin, model_id, markets=100 * scale, people=100 * scale)
        with timing(times, "Close 100 markets"):
            admin.post(f"/studies/{study.id}/close").raise_for_status()
        with timing(times, "Replay 100 markets, one call each"):
            for market_id in study.markets:
                admin.post(f"/markets/{market_id}/replay", json={}).raise_for_status()
    return times


def main() -> None:
    print("| Job | Seconds | At ten times the size | Ratio |\n|---|--:|--:|--:|")
    for jobs in (commands, study_steps):
        with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
            usual, large = jobs(Path(first), 1), jobs(Path(second), 10)
        for what, seconds in usual.items():
            print(f"| {what} | {seconds:.2f} | {large[what]:.2f} | {large[what] / seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
