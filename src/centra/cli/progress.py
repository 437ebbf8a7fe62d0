"""What the user sees while waiting."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from centra.cli.terminal import harmless, tell


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that names the current step, beside a bar on standard error if that is a terminal."""
    from centra.kernels.jit import on_first_compile

    with on_first_compile(_explain_pause):
        if not sys.stderr.isatty():
            yield lambda step: None
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        # The bar pulses: nobody knows beforehand how many rounds a fit will take.
        columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=None)
            yield lambda step: bar.update(task, description=harmless(step))


def _explain_pause() -> None:
    tell("note", "Compiling for this processor. That takes some seconds once; later runs start at once.")
