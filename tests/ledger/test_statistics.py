from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.actions.ledger.statistics import exact_test, interval
from loopdiscovery.model.ledger import Count, Direction, Outcome
from tests.ledger.simulation import EFFECT, NO_EFFECT, shares

COUNTS = st.integers(1, 60).flatmap(lambda tasks: st.builds(Count, st.integers(0, tasks), st.just(tasks)))


@pytest.mark.parametrize("name", NO_EFFECT)
def test_a_change_with_no_effect_is_seldom_claimed_however_often_it_is_evaluated(name):
    assert shares(NO_EFFECT[name], 100, every=10)[Outcome.SUPPORTED] <= 0.05


def test_a_large_effect_is_found_and_never_called_a_regression():
    seen = shares(EFFECT["80% to 10%, 20 later tasks"], 100)
    assert seen[Outcome.SUPPORTED] >= 0.95
    assert seen[Outcome.REGRESSING] == 0


@given(COUNTS, COUNTS)
def test_one_stratum_is_fishers_test(before, after):
    hits = before.hits + after.hits
    ways = sum(comb(after.tasks, later) * comb(before.tasks, hits - later) for later in range(after.hits + 1))
    expected = ways / comb(before.tasks + after.tasks, hits)
    assert exact_test([(before, after)], Direction.FALL) == pytest.approx(expected, abs=1e-12)
    assert exact_test([(after, before)], Direction.RISE) == pytest.approx(expected, abs=1e-12)


def test_a_fall_that_is_only_a_move_between_kinds_is_no_evidence():
    assert exact_test([(Count(72, 100), Count(45, 100))], Direction.FALL) < 0.001
    assert exact_test([(Count(72, 80), Count(45, 50)), (Count(0, 20), Count(0, 50))], Direction.FALL) > 0.5


@given(COUNTS, COUNTS)
def test_the_interval_holds_the_difference(before, after):
    low, high = interval(before, after)
    assert -1 - 1e-9 <= low <= after.rate - before.rate <= high <= 1 + 1e-9


def test_the_interval_is_newcombes():
    assert interval(Count(48, 80), Count(56, 70)) == pytest.approx((0.0524, 0.3339), abs=1e-4)
