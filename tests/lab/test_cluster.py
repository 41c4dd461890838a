import pandas as pd
import pytest

from hybridmarket import ablate
from hybridmarket.errors import Refusal
from hybridmarket.lab.sweep import sweep
from tests.support.dask import dask_cluster
from tests.support.models import make_table

GRID = {"liquidity": [5, 20, 100], "cash": [1, 2, 4], "generations": [20]}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("dask"), workers=2) as cluster:
        yield cluster


def test_a_cluster_that_loses_a_worker_midway_gives_the_local_results(cluster):
    (client, workers), table, killed_at = cluster, make_table(), []
    address = client.scheduler.address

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


def test_a_scheduler_whose_workers_are_gone_is_not_waited_on_for_ever(cluster, monkeypatch):
    client, workers = cluster
    for worker in workers:
        worker.kill()
    monkeypatch.setattr("hybridmarket.lab.running.workers.NO_WORKERS_SECONDS", 0.3)
    with pytest.raises(Refusal, match="has had no workers"):
        sweep(make_table(), GRID, label="label", scheduler=client.scheduler.address)
