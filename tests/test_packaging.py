"""The package works where it is installed, with nothing of the checkout in reach."""

import os
import subprocess
import sys
import zipfile

import pytest

import symdecide as sd


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_outside_the_checkout(source, root, tmp_path, program_path):
    pip, target = (sys.executable, "-m", "pip"), tmp_path / "site"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, root)
        (package,) = tmp_path.glob("*.whl")
        assert "symdecide/py.typed" in zipfile.ZipFile(package).namelist()
    else:
        if not (root / ".git").exists():
            pytest.skip("this is not a git checkout")
        program_path("git")
        package = f"git+{root.as_uri()}"
    run(*pip, "install", "--no-deps", "--no-build-isolation", "--target", target, package)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    home = run(sys.executable, "-c", "import symdecide; print(symdecide.__file__)", **options)
    assert home.startswith(str(target))
    for command, name in (("derive", "map.tex"), ("derive", "map.html"), ("export", "rule.c")):
        run(sys.executable, "-m", "symdecide", command, "N(0, 1)", "N(2, 1)", "-o", name, **options)
        assert (tmp_path / name).stat().st_size > 500


def test_every_public_name_can_be_imported():
    assert [
        name for name in sd.__all__ if getattr(sd, name).__module__.split(".")[0] != "symdecide"
    ] == []


def test_every_command_has_help(cli):
    from symdecide.cli import COMMANDS

    assert [name for name in COMMANDS if cli(name, "--help").exit_code] == []
