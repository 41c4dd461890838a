"""Runs every benchmark, or those named, one after another: `python -m benchmarks [TOPIC ...]`."""

import os
import platform
import subprocess
import sys
from pathlib import Path

PARTS_OF_OTHERS = {"__main__", "bare_server", "load_client", "load_frames", "peers"}


def main() -> None:
    topics = sys.argv[1:] or sorted({file.stem for file in Path(__file__).parent.glob("*.py")} - PARTS_OF_OTHERS)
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
