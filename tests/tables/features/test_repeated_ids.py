import numpy as np
import polars as pl
import pytest

from centra.tables.features.repeated_ids import is_repeated_id
from centra.tables.reading import read_table

RNG = np.random.default_rng(0)
N_ROWS, N_CUSTOMERS = 600, 80
BUYER = RNG.integers(N_CUSTOMERS, size=N_ROWS)
SPENT = RNG.uniform(5, 90, N_ROWS).round(2)
CITY = RNG.choice(["Oslo", "Rome", "Lima", "Graz"], N_CUSTOMERS)[BUYER]
AGE = RNG.integers(18, 50, N_CUSTOMERS)[BUYER]
SALARY = RNG.integers(20_000, 90_000, N_CUSTOMERS)[BUYER]
SCORE = RNG.integers(18, 70, N_ROWS)

IDS = {
    "shuffled, with each customer's city": {"spent": SPENT, "it": BUYER + 1, "city": CITY},
    "shuffled, with each customer's age": {"spent": SPENT, "it": BUYER + 1, "age": AGE},
    "running order number": {"it": np.sort(BUYER) + 1, "spent": SPENT},
    "serial from a high start": {"it": BUYER + 10_248, "spent": SPENT},
    "sparse, of one length": {"it": SALARY * 7 % 9000 + 10_000, "city": CITY, "spent": SPENT},
    "leading zeros": {"spent": SPENT, "it": [f"{buyer * 37:05}" for buyer in BUYER], "city": CITY},
}
MEASUREMENTS = {
    "a customer's age": {"it": AGE, "city": CITY, "spent": SPENT},
    "a customer's salary": {"city": CITY, "it": SALARY, "spent": SPENT},
    "sorted": {"it": np.sort(SCORE), "spent": SPENT},
    "with its band": {"it": SCORE, "band": [f"from {s // 5 * 5}" for s in SCORE], "spent": SPENT},
    "with columns computed from it": {"it": SCORE, "b": 2024 - SCORE, "c": (SCORE - 40) ** 2, "spent": SPENT},
    "beside a constant": {"it": SCORE, "shop": ["main"] * N_ROWS, "spent": SPENT},
    "in rows that were pasted twice": {"it": np.tile(np.unique(SALARY), 2), "spent": np.tile(SPENT[:80], 2)},
}


@pytest.mark.parametrize("case", IDS | MEASUREMENTS)
def test_an_id_that_repeats_is_told_from_a_measurement(case):
    table = read_table(pl.DataFrame((IDS | MEASUREMENTS)[case]))
    assert is_repeated_id(table, "it") == (case in IDS)
