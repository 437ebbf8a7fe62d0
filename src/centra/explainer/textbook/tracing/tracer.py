"""Runs the listing under `sys.settrace` and reports each line once it has run."""

import sys
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from .. import listing, source
from ..scene import MAX_ROUNDS, Point

# The two formulas, inertia and squared_distance, are stepped over.
_STEPPED_INTO = {f.__code__ for f in (listing.kmeans, listing.assign, listing.nearest, listing.update)}


@dataclass
class Call:
    """A running function: its line in the shown listing, and copies of its variables."""

    function: str
    line: int
    variables: dict[str, Any] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)

    def read_variables(self, frame: FrameType) -> None:
        now = {name: copy(value) for name, value in frame.f_locals.items() if name != "_"}
        self.changed = {
            name for name in now if name not in self.variables or self.variables[name] != now[name]
        }
        self.variables.update(now)


def trace(points: list[Point], initial: list[Point], on_line: Callable[[list[Call], bool], None]) -> Any:
    """Run `kmeans` and return its result.

    After each line, `on_line` gets the call stack and whether control went on to the very next line,
    which tells if a `for` or an `if` entered its body. Entering a function counts as running its `def` line.
    """
    stack: list[Call] = []

    def watch(frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code not in _STEPPED_INTO:
            return None
        line = frame.f_lineno - source.HIDDEN_LINES
        if event == "call":
            stack.append(Call(frame.f_code.co_name, line))
        # Since Python 3.12 a comprehension reports its line again for every item.
        elif event == "return" or line != stack[-1].line:
            stack[-1].read_variables(frame)
            on_line(stack, line == stack[-1].line + 1)
            stack[-1].line = line
            if event == "return":
                stack.pop()
        return watch

    outer_tracer = sys.gettrace()
    sys.settrace(watch)
    try:
        return listing.kmeans(points, initial, MAX_ROUNDS)
    finally:
        sys.settrace(outer_tracer)
