"""Runs the usual benchmarks, or those named, one after another: `python -m benchmarks [TOPIC ...]`."""

import os
import platform
import subprocess
import sys
from pathlib import Path

PARTS_OF_OTHERS = {"__main__", "bare_server", "load_client", "load_frames", "peers"}
ONLY_BY_NAME = {"forecast_constants", "species"}
"""They judge choices of design, and take minutes."""


def main() -> None:
    files = {file.stem for file in Path(__file__).parent.glob("*.py")}
    topics = sys.argv[1:] or sorted(files - PARTS_OF_OTHERS - ONLY_BY_NAME)
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    failed = []
    for topic in topics:
        print(f"\n## python -m benchmarks.{topic}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{topic}"]).returncode:
            failed.append(topic)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
