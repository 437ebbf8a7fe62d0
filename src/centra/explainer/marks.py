"""Each cluster's colour and shape, for the page and for print. No two clusters share both."""

from math import cos, sin, tau

# On a light and on a dark ground; the hues follow Okabe and Ito's palette for colour-blind readers.
COLORS = [
    ("#0b6fb8", "#62b4f5"),
    ("#cf5200", "#ff9a52"),
    ("#00835c", "#43cfa0"),
    ("#b0488a", "#ee96c8"),
    ("#937000", "#e8cb4a"),
    ("#6250c8", "#ab9dff"),
    ("#7a4a2b", "#cfa68a"),
    ("#45566b", "#c3cedb"),
]


def _polygon(corners: int, *radii: float, turn: float = 0) -> list[tuple[float, float]]:
    """Corners around the origin, in pixels with y upward; two radii alternate and so make a star."""
    angles = [tau * (i + turn) / corners for i in range(corners)]
    lengths = [radii[i % len(radii)] for i in range(corners)]
    return [(round(r * sin(a), 2), round(r * cos(a), 2)) for r, a in zip(lengths, angles, strict=True)]


SHAPES = [
    _polygon(24, 6),
    _polygon(4, 7.6, turn=0.5),
    _polygon(3, 8),
    _polygon(4, 7.5),
    _polygon(3, 8, turn=0.5),
    _polygon(10, 8.5, 4),
    _polygon(5, 6.8),
    _polygon(8, 8.5, 3.8),
]
MAX_STYLES = len(COLORS) * len(SHAPES)


def style(label: int) -> tuple[int, int]:
    """Indices into COLORS and SHAPES."""
    return label % len(COLORS), (label + label // len(COLORS)) % len(SHAPES)
