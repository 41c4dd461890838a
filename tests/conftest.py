import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from hybridmarket.store import Database
from tests.support.forks import FORKS
from tests.support.migrated import copy_tables
from tests.support.models import add_model, make_model, make_table
from tests.support.postgres import Postgres, find_programs
from tests.support.requirements import require
from tests.support.servers import ThreadServer, settings_for

REAL_DATA = Path(os.environ.get("REAL_DATA", Path(__file__).parents[2] / "shared" / "data"))

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# A developer's own settings must not point the tests at a real database.
for name in [name for name in os.environ if name.startswith("HYBRIDMARKET_") and name != "HYBRIDMARKET_CHROMIUM"]:
    del os.environ[name]


def pytest_collection_modifyitems(items):
    """The longest test goes first, or at the end one process would wait minutes for the other."""
    items.sort(key=lambda item: item.path.name != "test_install.py")


@pytest.fixture(autouse=True)
def forked_workers(monkeypatch):
    monkeypatch.setattr("hybridmarket.jobs.worker._PROCESSES", FORKS)


@pytest.fixture(scope="session")
def real_data():
    """For checks of real figures alone. The tables cannot be installed, so even CI may lack them."""
    if "REAL_DATA" not in os.environ and not REAL_DATA.is_dir():
        pytest.skip(f"The real tables are not in {REAL_DATA}; set REAL_DATA to their folder.")
    require(REAL_DATA.is_dir(), f"REAL_DATA names {REAL_DATA}, which is not a folder.")
    return REAL_DATA


@pytest.fixture(scope="session")
def postgres():
    require(find_programs(), "PostgreSQL is not installed.")
    with Postgres() as cluster:
        yield cluster


@pytest.fixture
def settings(tmp_path):
    return settings_for(tmp_path)


@pytest.fixture
def from_template():
    return True


@pytest.fixture(params=["sqlite", "postgresql"])
def any_settings(request, tmp_path, from_template):
    if request.param == "sqlite":
        return settings_for(tmp_path)
    return settings_for(tmp_path, database_url=request.getfixturevalue("postgres").new_database(from_template))


@pytest.fixture
def database(any_settings, from_template):
    with closing(Database(any_settings.database)) as database:
        if from_template:
            copy_tables(database)
        database.migrate()
        yield database


@pytest.fixture
def server(settings):
    with ThreadServer(settings) as server:
        yield server


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """For tests that do not mind what others have stored."""
    with ThreadServer(settings_for(tmp_path_factory.mktemp("shared"))) as server:
        yield server


@pytest.fixture
def any_server(any_settings):
    with ThreadServer(any_settings) as server:
        yield server


@pytest.fixture
def admin(server):
    return server.admin


@pytest.fixture
def small_table():
    return make_table()


@pytest.fixture(scope="session")
def small_model():
    return make_model()


@pytest.fixture
def model_id(server):
    return add_model(server.database)
