import pytest

from centra.report.axes import Axis
from centra.report.formatting import amount, name, percent, sentence


@pytest.mark.parametrize(
    ("value", "spread", "text"),
    [
        (43.92, 5.5, "43.9"),
        (4201.75, 800, "4,202"),
        (0.99674, 0.0019, "0.9967"),
        (-1e-17, 1, "0.0"),
        (-2.5, 1, "−2.5"),
        (35.25, 9000, "35"),
        (2.345e9, 1e9, "2.3B"),
        (1_700_000_123, 60, "1,700,000,123"),
        (3.21e-12, 1e-12, "3.21e−12"),
        (7, 0, "7"),
    ],
)
def test_an_amount_keeps_the_digits_that_matter(value, spread, text):
    assert amount(value, spread) == text


def test_a_share_rounds_to_none_or_all_only_if_it_is():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_a_name_is_escaped_and_cannot_reverse_its_neighbours():
    assert name("<b>\u202e&\x00") == "<bdi>&lt;b&gt;\ufffd&amp;\ufffd</bdi>"


def test_each_persian_name_in_a_sentence_is_isolated_whole():
    expected = "high <bdi>هزینه\u200cها در ماه</bdi>, low <bdi>سن</bdi> &lt;3"
    assert sentence("high هزینه\u200cها در ماه, low سن <3") == expected


def test_ticks_are_round_and_lie_where_their_values_do():
    assert Axis(-10_000, 30_000).ticks(2) == [(25, "0"), (75, "20k")]
    assert [label for _, label in Axis(0.05, 0.35).ticks(4)] == ["0.1", "0.2", "0.3"]
