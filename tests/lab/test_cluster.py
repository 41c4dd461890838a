import subprocess
import sys

import pandas as pd
import pytest
from distributed import Client

from hybridmarket import ablate
from hybridmarket.errors import Refusal
from hybridmarket.lab.sweep import sweep
from tests.support.models import make_table
from tests.support.ports import free_port

GRID = {"liquidity": [5, 20, 100], "cash": [1, 2, 4], "generations": [20]}


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and its two workers, all on loopback."""
    port = free_port()
    address, processes = f"tcp://127.0.0.1:{port}", []

    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen([sys.executable, "-m", "dask", *arguments, *local], cwd=tmp_path))

    try:
        start("scheduler", "--port", str(port))
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_midway_gives_the_local_results(cluster):
    (address, workers), table, killed_at = cluster, make_table(), []

    def kill_a_worker(done):
        if done > 0.3 and not killed_at:
            workers[0].kill()
            killed_at.append(done)

    remote = sweep(table, GRID, label="label", scheduler=address, progress=kill_a_worker)
    assert killed_at[0] < 0.5
    pd.testing.assert_frame_equal(remote, sweep(table, GRID, label="label"), check_exact=True)

    options = {
        "traders": {"gt": 0.01, lambda price: "no" if price > 0.5 else None: 0.01},
        "label": "label",
        "repeats": 1,
    }
    remote = ablate(table, preset="paper", scheduler=address, **options)
    pd.testing.assert_frame_equal(remote, ablate(table, preset="paper", **options), check_exact=True)


def test_a_bad_address_is_refused():
    with pytest.raises(Refusal, match="No Dask scheduler answers at"):
        sweep(make_table(), GRID, label="label", scheduler="pigeon://127.0.0.1:1")
