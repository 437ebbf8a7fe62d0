import subprocess
import sys
from pathlib import Path

import pytest
from sample_tables import PENGUINS
from typer.main import get_command

from centra import __version__
from centra.cli.app import app


def imported_by(*arguments):
    script = "import sys; from centra.cli import main; assert main() == 0; print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    return set(run.stdout.splitlines()[-1].split())


def test_help_imports_nothing_slow():
    assert not imported_by("--help") & {"numpy", "numba", "polars", "rich"}


def test_plain_fit_imports_only_what_it_needs():
    modules = imported_by("fit", PENGUINS, "-k", "3")
    assert "polars" in modules
    assert not modules & {"sklearn", "pandas", "matplotlib", "jinja2", "xlsxwriter"}


def test_bare_command_lists_the_commands(centra):
    assert all(name in centra().out for name in ("fit", "predict", "explain"))
    assert centra("--version").out == f"centra {__version__}\n"


@pytest.mark.parametrize("name", ["fit", "predict"])
def test_reference_lists_every_option(name):
    docs = Path(__file__).parents[2] / "docs"
    reference = (docs / "command-line.md").read_text() + (docs / "reading-files.md").read_text()
    flags = [
        flag for option in get_command(app).commands[name].params for flag in option.opts if flag[0] == "-"
    ]
    assert len(flags) > 10
    assert [flag for flag in flags if f"`{flag}" not in reference] == []
