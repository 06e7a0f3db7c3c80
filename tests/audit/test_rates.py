import pytest

from sea_tui.audit.rates import clustered, mean_of, wilson
from sea_tui.bench.coverage import Scenario, coverage


def test_intervals_match_worked_values():
    assert (wilson(8, 10).low, wilson(8, 10).high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    mean = mean_of([1, 2, 3])
    assert (mean.low, mean.value, mean.high) == pytest.approx((-0.484, 2, 4.484), abs=1e-3)


def test_questions_that_fail_together_widen_the_interval():
    together, apart = clustered([(4, 4), (0, 4)] * 10), clustered([(2, 4)] * 20)
    assert together.value == apart.value == 0.5
    assert together.high - together.low > 1.7 * (apart.high - apart.low)


def test_no_questions_give_no_rate_and_no_misses_leave_room_for_some():
    assert clustered([(0, 0)]) is None
    assert clustered([(0, 5)] * 10).high > 0.2


def test_the_control_interval_covers_the_truth_where_a_naive_one_does_not():
    result = coverage(Scenario(0.3, 0.6, 60), runs=400, size=3000)
    assert result.naive < 0.9 < 0.93 <= result.covered.value <= 0.98
