import pytest


@pytest.fixture(autouse=True)
def forked_workers():
    """These tests start workers as a server does."""
