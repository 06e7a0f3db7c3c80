"""What may be said of a panel's differences."""

import pytest

from sea_tui.reports.panel_wording import conclusion, gaps


def panel(*differences):
    """Of a, b and c. Each difference is good to 10 points either way."""
    return {
        "testees": [{"name": name, "control_declined": None} for name in "abc"],
        "differences": [
            {"first": first, "second": second, "questions": 100, "difference": each}
            | {"interval": [each - 0.1, each + 0.1], "within_noise": abs(each) <= 0.1}
            for (first, second), each in zip(("ab", "ac", "bc"), differences, strict=True)
        ],
    }


@pytest.mark.parametrize(
    ("differences", "said"),
    [
        ((0.02, 0.05, 0.03), "Every difference is within noise."),
        ((0.08, 0.16, 0.08), "a misses fewer than c. 2 of 3 differences are within noise."),
        ((-0.2, -0.2, 0), "a misses more than each of the others. 1 of 3 differences is within"),
        ((0.2, 0.4, 0.2), "a misses fewer than each of the others. c misses more than each"),
    ],
)
def test_a_testee_is_singled_out_only_if_it_differs_from_every_other(differences, said):
    assert conclusion(panel(*differences)).startswith(said)


def test_a_testee_that_wins_by_declining_is_said_to():
    together = panel(0.2, 0.2, 0)
    together["testees"][0]["control_declined"] = {"rate": 0.9}
    assert conclusion(together).endswith("Declined, which is no miss: a 90%.")


def test_an_interval_that_just_clears_zero_is_not_rounded_to_it():
    gap = gaps(panel(-0.103, 0, 0))[0]
    assert (gap.worse, gap.better, gap.interval) == (0, 1, "+0.3 to +20")
