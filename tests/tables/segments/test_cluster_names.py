import numpy as np

from centra.tables.segments.cluster_names import name_clusters

UNIT_POINTS = np.array([[-1.0, -1, -1], [1, 1, 1]])  # each column has mean 0 and deviation 1


def names(*centers):
    return name_clusters(np.array(centers), UNIT_POINTS, ["age", "income", "spending"])


def test_name_gives_the_two_strongest_traits_in_column_order():
    assert names([0.5, 1, -1.5], [0, 0.1, 0], [-3, 0, 0]) == [
        "high income, low spending",
        "near the average",
        "very low age",
    ]


def test_clusters_that_would_share_a_name_get_more_traits_and_then_their_number():
    assert names([0.5, 1, 1], [-0.5, 1, 1], [0, 0, 0], [0.1, 0, 0]) == [
        "high age, high income, high spending",
        "low age, high income, high spending",
        "near the average (2)",
        "near the average (3)",
    ]
