"""Print text that may hold the user's cells, so that it stays text."""

import re
import sys

# Escape sequences, line breaks and direction overrides could redraw or disguise what is on the screen.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """Return `text` on one line, with control characters spelled out."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def tell(label: str, message: str) -> None:
    """Print a note, warning or error as one line of standard error."""
    print(f"{label}: {harmless(message)}", file=sys.stderr)
