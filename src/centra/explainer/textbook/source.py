"""The listing as text: to show, to look lines up in, and to download."""

import inspect
from pprint import pformat

from . import listing
from .scene import MAX_ROUNDS, Point

_WHOLE_FILE = inspect.getsource(listing)
TEXT = _WHOLE_FILE[_WHOLE_FILE.index("from math") :]
LINES = TEXT.splitlines()
HIDDEN_LINES = len(_WHOLE_FILE.splitlines()) - len(LINES)


def statement(line: int) -> str:
    """The code on a line of the shown listing, without indent or comment."""
    return LINES[line - 1].partition("#")[0].strip()


def script(points: list[Point], initial: list[Point]) -> str:
    """A program that runs the listing on these points and needs only the standard library."""
    return f'''"""k-means as in the textbook (Lloyd's algorithm)."""

{TEXT}

POINTS = {pformat(points, compact=True)}
INITIAL = {pformat(initial, compact=True)}

if __name__ == "__main__":
    centers, labels, history = kmeans(POINTS, INITIAL, max_iter={MAX_ROUNDS})
    print("centers:", centers)
    print("labels: ", labels)
    print("inertia:", history)
'''
