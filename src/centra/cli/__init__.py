"""The `centra` command: one file a subcommand, each of which parses, calls and prints.

A subcommand imports the library inside its function, so that `--help` answers at once. It reports bad
input by raising ValueError or TypeError, which `main` prints as one line.
"""

from centra.cli.app import main

__all__ = ["main"]
