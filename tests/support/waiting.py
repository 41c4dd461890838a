import time

PATIENCE_SECONDS = 120


def wait_for(condition, timeout=PATIENCE_SECONDS):
    """Poll until `condition()` is truthy, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still false after {timeout} s: {condition}")
        time.sleep(0.05)
    return value
