"""How long the command takes to answer, beside the least that its libraries need: `python -m benchmarks.startup`.

A first start has an empty compiler cache and an empty data folder. Later starts are the best of several.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter

from tests.support.servers import COMMAND, ProcessServer, environment_for, settings_for

BARE_SERVER = """
import os, fastapi, numba, pandas, sqlalchemy, uvicorn
app = fastapi.FastAPI()
app.get("/healthz")(lambda: None)
uvicorn.run(app, port=int(os.environ["HYBRIDMARKET_PORT"]))
"""


def seconds_to_exit(*command: str) -> float:
    started = perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - started


def seconds_to_serve(folder: Path, command: Sequence[str]) -> float:
    settings = settings_for(folder)
    environment = environment_for(settings) | {"NUMBA_CACHE_DIR": str(folder / "compiled")}
    server = ProcessServer(settings, command, env=environment)
    started = perf_counter()
    with server:
        return perf_counter() - started


def best(measure: Callable[[], float], runs: int) -> float:
    return min(measure() for _ in range(runs))


def row(what: str, seconds: float, baseline: str, baseline_seconds: float) -> None:
    ratio = seconds / baseline_seconds
    print(f"| {what} | {seconds:.2f} | {baseline} | {baseline_seconds:.2f} | {ratio:.1f} |", flush=True)


def main() -> None:
    print("| Wait | Seconds | Baseline | Seconds | Ratio |\n|---|--:|---|--:|--:|")
    typer = best(lambda: seconds_to_exit(sys.executable, "-c", "import typer"), 15)
    row("`--help`", best(lambda: seconds_to_exit(*COMMAND, "--help"), 15), "Python importing typer", typer)

    with tempfile.TemporaryDirectory() as scratch:
        bare = best(lambda: seconds_to_serve(Path(scratch), [sys.executable, "-c", BARE_SERVER]), 3)
        for name, options in (("serve", []), ("demo", ["--no-browser"])):
            times = [seconds_to_serve(Path(scratch, name), [*COMMAND, name, *options]) for _ in range(4)]
            for start, seconds in (("first", times[0]), ("later", min(times[1:]))):
                row(f"`{name}`, {start} start", seconds, "An empty app importing the same libraries", bare)


if __name__ == "__main__":
    main()
