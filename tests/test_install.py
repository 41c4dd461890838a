"""Installed the way users install it, far from the checkout, the demo serves the screens and trades."""

import csv
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.demo import join_and_trade
from tests.support.requirements import require
from tests.support.servers import ProcessServer

ROOT = Path(__file__).parents[1]
UV = [sys.executable, "-m", "uv"]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree as a repository of its own, so that changes are tested before they are committed."""
    require((ROOT / ".git").exists(), "This is not a git checkout.")
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", "--quiet", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Test", cwd=copy)
    return copy


def installed_files(packages):
    """Each file's hash by its name, as the installer recorded them, without those that installers write themselves."""
    [record] = packages.glob("hybridmarket-*.dist-info/RECORD")
    rows = csv.reader(record.read_text().splitlines())
    ours = re.compile(r"hybridmarket/.*|.*\.dist-info/(METADATA|entry_points\.txt)")
    return {name: digest for name, digest, _ in rows if ours.fullmatch(name)}


def test_a_wheel_and_git_install_the_same_files_whose_demo_serves_and_trades(repository, tmp_path, settings):
    environment = tmp_path / "environment"
    python = environment / "bin" / "python"
    run(*UV, "venv", "--quiet", "--python", sys.executable, environment)
    run(*UV, "build", "--quiet", "--python", python, cwd=repository)  # By way of the sdist.
    install = [*UV, "pip", "install", "--quiet", "--python", python, "--constraints", ROOT / "requirements.txt"]
    run(*install, *repository.glob("dist/*.whl"))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    run(*pip, "--target", tmp_path / "from-git", f"git+{repository.as_uri()}")
    shutil.rmtree(repository)

    files = installed_files(next(environment.glob("lib/*/site-packages")))
    assert "hybridmarket/static/index.html" in files
    assert installed_files(tmp_path / "from-git") == files

    with ProcessServer(settings, [python.with_name("hybridmarket"), "demo", "--no-browser"], cwd=tmp_path) as server:
        *_, market, fill = join_and_trade(server)
    assert fill["cost_micros"] > 0 and fill["seq"] > market["seq"]
    german = "from hybridmarket.languages.reader import *; assert Reader('de').say(sentence('Rain')) == 'Regen'"
    run(python, "-c", german, cwd=tmp_path)
    run(python.with_name("hybridmarket"), "verify", "--data-dir", settings.data_dir)
