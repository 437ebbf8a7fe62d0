"""Tables whose right answer is known."""

from pathlib import Path

import numpy as np
import polars as pl

PENGUINS = Path(__file__).parent.parent / "examples" / "penguins.csv"
MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
GROUPS = np.repeat([0, 1, 2], [60, 40, 20])


def customers(**more_columns):
    """120 rows in the three GROUPS, which differ in income and spending."""
    rng = np.random.default_rng(0)
    columns = {
        "income": rng.normal(np.array([30_000, 90_000, 90_000])[GROUPS], 3000).round(2),
        "spending": rng.normal(np.array([50, 15, 90])[GROUPS], 3).round(1),
    }
    return pl.DataFrame(columns | more_columns)


def with_cells(frame, column, rows, value):
    return frame.with_columns(frame[column].clone().scatter(rows, value))
