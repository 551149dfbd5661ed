"""The example package, built and installed as its author would, but with no network."""

import json
import os
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

PACKAGE = Path(__file__).parents[2] / "plugins" / "examples" / "kalah"


def run(*words, folder):
    """Run a command that can find the package only where it is installed."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(words, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def fresh_environment(folder):
    """The Python of a new virtual environment that borrows the arena and its dependencies."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    borrowed = [f"import site; site.addsitedir({each!r})\n" for each in site.getsitepackages()]
    Path(paths["purelib"], "borrowed.pth").write_text("".join(borrowed))
    return Path(paths["scripts"], "python")


def test_an_installed_package_has_its_game_and_agent_found_and_played(tmp_path):
    python = fresh_environment(tmp_path / "venv")

    def arena(*words):
        return json.loads(run(python, "-m", "arena", *words, "--format", "json", folder=tmp_path))

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, folder=PACKAGE)
    [wheel] = tmp_path.glob("arena_kalah-*.whl")
    run(python, "-m", "pip", "install", "--no-index", "--ignore-installed", wheel, folder=tmp_path)

    [plugin] = [each for each in arena("plugins") if each["name"] == "kalah"]
    assert plugin["origin"].startswith("arena-kalah ")
    assert (plugin["games"], plugin["agents"]) == (["kalah"], ["sower"])
    rows = arena("run", "kalah", "sower", "random", "--rounds", "3", "--seed", "1", "--jobs", "1")
    assert [(row["agent"], row["matches"], row["forfeits"]) for row in rows] == [
        ("sower", 6, 0),
        ("random", 6, 0),
    ]


def test_the_package_passes_its_own_tests(tmp_path):
    run(
        sys.executable, "-m", "pytest", "-p", "no:cacheprovider", PACKAGE / "tests", folder=tmp_path
    )
