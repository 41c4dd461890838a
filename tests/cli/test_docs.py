import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import typer

from hybridmarket.cli import app
from hybridmarket.settings import Settings

DOCS = Path(__file__).parents[2] / "docs"


def test_every_command_and_setting_is_documented():
    commands = set(re.findall(r"(?:^\| |`, )`([a-z][a-z-]*)", (DOCS / "command-line.md").read_text(), re.MULTILINE))
    assert commands == set(typer.main.get_command(app).commands)
    page = (DOCS / "server.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []


def test_the_command_lines_example_runs(tmp_path):
    (script,) = re.findall(r"```sh\n(.*?)```", (DOCS / "command-line.md").read_text(), re.DOTALL)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert (pd.read_csv(tmp_path / "forecasts.csv").probability > 0.5).sum() == 50
