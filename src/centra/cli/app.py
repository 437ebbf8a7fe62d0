"""The commands under one name, and how they end."""

import atexit
import gc
import io
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from centra import __version__
from centra.cli.explain import explain
from centra.cli.fit import fit
from centra.cli.predict import predict
from centra.cli.terminal import tell

BAD_INPUT = 1
BAD_USAGE = 2

# Plain help, because rich's would take longer to import than everything else here.
app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (fit, predict, explain):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _centra(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """Exact, fast k-means. Start with: centra fit customers.csv --report report.html"""
    if version or context.invoked_subcommand is None:
        print(f"centra {__version__}" if version else context.get_help())
        raise typer.Exit


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy terminal cannot show every name
    gc.set_threshold(100_000)  # the imports make many objects, and no garbage
    atexit.register(gc.freeze)  # nor need they be searched for any at exit
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: tell("warning", str(message))
            return app(arguments, prog_name="centra", standalone_mode=False) or 0
    except typer.TyperException as error:
        tell("error", f"{error.format_message()} (see --help)")
        return BAD_USAGE
    except (ValueError, TypeError, OSError) as error:
        tell("error", str(error))
    except MemoryError:
        tell("error", "there is not enough memory for this table; name fewer columns with --columns")
    return BAD_INPUT
