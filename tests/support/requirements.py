import os

import pytest


def require(present, reason):
    """Skip a test whose outside part is missing. In CI nothing may be missing."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
