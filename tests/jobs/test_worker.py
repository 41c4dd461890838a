import os
import zipfile
from contextlib import closing
from io import BytesIO

import pytest

from hybridmarket.errors import Conflict, NotFound
from hybridmarket.jobs.offloading import LIGHT_BYTES, Offloader
from hybridmarket.jobs.pool import Pool
from hybridmarket.jobs.worker import Worker
from hybridmarket.studies.export import products
from tests.support.servers import ThreadServer, settings_for
from tests.support.sockets import launch


def write_for_ever(database, file, tally):
    with tally.open("ab", buffering=0) as marks:
        while True:
            file.write(bytes(1 << 20))
            marks.write(b".")


def test_a_stream_waits_for_its_reader_and_passes_refusals_on(database, any_settings, tmp_path):
    with Worker(any_settings) as worker:
        with pytest.raises(NotFound):
            list(worker.stream(products.export, "unknown", free_text=False))
        chunks = worker.stream(write_for_ever, tmp_path / "tally")
        assert [len(next(chunks)) for _ in range(20)] == [1 << 20] * 20
        assert len((tmp_path / "tally").read_bytes()) <= 21


def die(database):
    os._exit(1)


def own_process(database):
    return os.getpid()


def test_a_request_whose_worker_dies_is_refused_and_the_next_gets_another(settings):
    with closing(Pool(settings)) as pool:
        offloader = Offloader(pool, None)
        with pytest.raises(Conflict) as refused:
            offloader.run(LIGHT_BYTES + 1, die)
        assert refused.value.code == "worker_died"
        assert offloader.run(LIGHT_BYTES + 1, own_process) != os.getpid()


def test_an_export_does_not_depend_on_the_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    with ThreadServer(settings_for(tmp_path / "Zoë")) as server:
        export = server.admin.get(f"/studies/{launch(server.admin).id}/export").raise_for_status()
    assert "manifest.json" in zipfile.ZipFile(BytesIO(export.content)).namelist()
