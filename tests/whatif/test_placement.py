import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball import court
from qball.analysis.edits import moved, spots_in, steered
from qball.analysis.matchups import RIM, defenders_of, following
from qball.analysis.options import MEASURES, appraise
from qball.analysis.placement import placements, reach, relocated
from qball.errors import InputError

SPOTS = st.builds(complex, st.floats(0, court.LENGTH), st.floats(0, court.WIDTH))


@pytest.mark.parametrize("role", ["handler", "teammate", "defender"])
def test_each_spot_has_the_value_of_the_scene_with_him_there(model, replayed, role):
    slot = {"handler": replayed.handler, "teammate": 0, "defender": 7}[role]
    spots = placements(model, replayed, slot)
    reachable = np.argwhere(np.isfinite(spots.values["q_ball"]))
    assert len(reachable) > 150
    for row, column in reachable[:: len(reachable) // 4]:
        there = appraise(model, relocated(replayed, slot, spots.x[column], spots.y[row])).whole
        for measure in MEASURES:
            assert spots.values[measure][row, column] == pytest.approx(there.values[measure], abs=1e-3)


def test_his_own_spot_is_on_the_map_with_the_scenes_value(model, closeout):
    spots, curry = placements(model, closeout, 1), closeout.offense[1]
    own = spots.values["expected_points"][spots.y == curry.y, spots.x == curry.x]
    assert own.item() == pytest.approx(appraise(model, closeout).whole.points, abs=1e-4)


def test_best_is_highest_for_an_attacker_and_lowest_for_a_defender(model, closeout):
    now = appraise(model, closeout).whole.points
    assert placements(model, closeout, 1).best()[2] >= now
    x, y, value = placements(model, closeout, 5).best()
    assert value < now - 0.03
    assert 2 <= abs(complex(x, y) - spots_in(closeout)[0]) < 6  # in the shooter's face, and not on top of him


def test_an_attackers_man_follows_him_and_nobody_follows_a_defender(closeout):
    before = spots_in(closeout)
    after = spots_in(relocated(closeout, 1, 31, 30))
    assert np.flatnonzero(after != before).tolist() == [1, 6]
    assert abs(after[6] - after[1]) == pytest.approx(abs(before[6] - before[1]), abs=0.01)
    assert abs(after[6] - RIM) < abs(after[1] - RIM)
    assert np.flatnonzero(spots_in(relocated(closeout, 6, 15, 30)) != before).tolist() == [6]


@given(defender=SPOTS, man=SPOTS, moved_man=SPOTS)
def test_a_follower_stays_on_the_floor_and_never_loses_ground(defender, man, moved_man):
    defender, man, moved_man = np.array([defender, man, moved_man])
    spot = following(defender, man, moved_man)
    assert 0 <= spot.real <= court.LENGTH
    assert 0 <= spot.imag <= court.WIDTH
    assert abs(spot - moved_man) <= abs(defender - man) + 1e-9
    assert following(defender, man, man) == pytest.approx(defender)


@given(order=st.permutations(range(5, 10)))
def test_matchups_do_not_depend_on_the_order_of_defenders(closeout, order):
    spots = spots_in(closeout)[[*range(5), *order]]
    assert [order[slot - 5] for slot in defenders_of(spots)] == [5, 6, 7, 8, 9]


def test_a_running_man_reaches_further_ahead_than_behind(closeout):
    here = spots_in(closeout)[2]
    centre, radius = reach(steered(closeout, 2, (-15, 0)), 2, 1.0)
    assert 5 < (here - centre).real < 15
    assert 8 < radius < 14
    assert reach(steered(closeout, 2, None), 2, 1.0) == (here, radius)


def test_the_map_stays_in_bounds_and_greys_what_nobody_does(model, closeout):
    spots = placements(model, closeout, 5, seconds=4)
    assert spots.x.min() >= 0
    assert 0 <= spots.y.min() < spots.y.max() <= court.WIDTH
    drawn = np.isfinite(spots.values["expected_points"])
    assert spots.unfamiliar[drawn & (spots.x > 60)].mean() > 0.8  # a defender alone in the far half
    assert not spots.unfamiliar[np.abs(spots.y - 39).argmin(), np.abs(spots.x - 6.5).argmin()]


def test_a_player_far_out_of_bounds_has_no_best_spot(model, closeout):
    assert placements(model, moved(closeout, 2, -19, -19), 2, seconds=1).best() is None


@pytest.mark.parametrize(("slot", "seconds"), [(10, 1.5), (-1, 1.5), (0, 0), (0, 60), (0, float("nan"))])
def test_a_wrong_slot_or_time_is_refused(model, closeout, slot, seconds):
    with pytest.raises(InputError):
        placements(model, closeout, slot, seconds)
