import pytest

from hybridmarket.bots.training import train
from tests.bots.tables import mixed


@pytest.fixture(scope="session")
def ensemble():
    return train(*mixed(500)[:2])


@pytest.fixture(scope="session")
def ellipsoids():
    return train(*mixed(300)[:2], preset="paper")


@pytest.fixture(params=["ensemble", "ellipsoids"])
def model(request):
    return request.getfixturevalue(request.param)
