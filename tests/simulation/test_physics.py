"""Whatever a network asks for, the move that is made is legal."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball import court
from qball.league import SPRINT_SPEED
from qball.scene import BEAT_SECONDS
from qball.simulation.physics import BODY_FEET, closest_approach, limited

ALL_FREE = np.ones((1, 10), bool)
IN_A_ROW = (np.arange(10) * 8 + 5 + 25j)[None]


@given(st.integers(0, 2**32 - 1), st.sampled_from([4, 12, 45]), st.sampled_from([1, 6, 30]))
def test_free_players_stay_in_bounds_within_a_sprint_and_apart(seed, crowd_feet, step_feet):
    random = np.random.default_rng(seed)
    before = court.spots_of(random.uniform(0.3, crowd_feet, (30, 10, 2)))
    wanted = before + court.spots_of(random.normal(0, step_feet, (30, 10, 2)))
    after = limited(before, wanted, ALL_FREE.repeat(30, axis=0), BEAT_SECONDS)
    assert (court.feet_inside(after) > 0).all()
    assert (np.abs(after - before) <= SPRINT_SPEED * BEAT_SECONDS + 1e-6).all()
    assert (
        closest_approach(before, after) >= np.minimum(closest_approach(before, before), BODY_FEET) - 0.01
    ).all()


def test_a_legal_move_is_left_alone():
    np.testing.assert_allclose(
        limited(IN_A_ROW, IN_A_ROW + 3 + 4j, ALL_FREE, BEAT_SECONDS), IN_A_ROW + 3 + 4j
    )


def test_two_cannot_swap_places_through_each_other():
    wanted = IN_A_ROW[:, [1, 0, *range(2, 10)]]
    after = limited(IN_A_ROW, wanted, ALL_FREE, BEAT_SECONDS)
    assert closest_approach(IN_A_ROW, after).min() == pytest.approx(BODY_FEET, abs=0.05)
    assert np.abs(after - wanted).max() < 2  # they brush past, rather than stop


def test_a_fixed_player_keeps_his_route_and_the_other_gives_way():
    wanted, free = IN_A_ROW + 10 * (np.arange(10) == 0), np.arange(10)[None] > 0
    after = limited(IN_A_ROW, wanted, free, BEAT_SECONDS)
    assert after[0, 0] == wanted[0, 0]
    assert closest_approach(IN_A_ROW, after).min() >= BODY_FEET - 0.01


def test_two_on_one_spot_step_apart_and_a_man_outside_steps_in():
    before = IN_A_ROW.copy()
    before[0, 1], before[0, 2] = before[0, 0], 20 - 3j
    after = limited(before, before, ALL_FREE, BEAT_SECONDS)
    assert abs(after[0, 1] - after[0, 0]) >= BODY_FEET and court.feet_inside(after).min() > 0
