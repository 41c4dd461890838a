import pytest


@pytest.fixture
def from_template():
    """These tests run the migrations themselves."""
    return False
