from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball import court
from qball.analysis.edits import moved, spots_in, steered
from qball.analysis.options import MEASURES, appraise
from qball.analysis.placement import LEAST_GAIN, placements, reach, roughness, sent_to
from qball.analysis.react import is_simulated, shown
from qball.court import RIM_SPOT, xy_of
from qball.demo import demo_game
from qball.edited_scene import EditedScene
from qball.errors import InputError
from qball.matchups import defenders_of, following
from qball.plays.label import label_game
from qball.plays.scenes import scenes_at
from qball.readers import read_game

SPOTS = st.builds(complex, st.floats(0, court.LENGTH), st.floats(0, court.WIDTH))


def relocated(model, scene, slot, x, y):
    return shown(model, sent_to(model, EditedScene.of(scene, "A scene"), slot, x, y))


@pytest.mark.parametrize("role", ["handler", "teammate", "defender"])
def test_each_spot_has_the_value_of_the_scene_with_him_there(model, replayed, role):
    slot = {"handler": replayed.handler, "teammate": 0, "defender": 7}[role]
    spots = placements(model, replayed, slot)
    reachable = np.argwhere(np.isfinite(spots.values["q_ball"]))
    assert len(reachable) > 150
    for row, column in reachable[:: len(reachable) // 4]:
        there = appraise(model, relocated(model, replayed, slot, spots.x[column], spots.y[row])).whole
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


def check_advice(model, game, count):
    """Over frames of a game, each for another player: any move is to a fit spot, and gains what it says."""
    plays, moves = label_game(game), 0
    frames = np.random.default_rng(0).choice(np.flatnonzero((plays.handler >= 0) & plays.half_court), count)
    scenes = scenes_at(game, plays, frames)
    for row in range(count):
        scene, slot = scenes.scene(row), row % 10
        spots = placements(model, scene, slot, seconds=(1, 1.5, 2.5)[row % 3])
        if "expected_points" not in spots.better:
            assert spots.best() in (None, spots.own["expected_points"])
            continue
        moves += 1
        x, y, value = spots.best()
        there = relocated(model, scene, slot, x, y)
        before, after = spots_in(scene), spots_in(there)
        movers = np.union1d(np.flatnonzero(abs(after - before) > 1.01), [slot])
        assert abs(court.beyond_arc(np.array([x, y]))) >= 1
        assert (xy_of(after[movers]) >= 1).all() and (xy_of(after[movers]) <= (93, 49)).all()
        assert all(abs(after[a] - after[b]) >= 2 for a, b in combinations(range(10), 2) if {a, b} & {*movers})
        assert all(
            abs(after[a] - after[b]) > min(2, abs(before[a] - before[b])) - 0.05
            for a, b in combinations(range(10), 2)
        )
        assert slot >= 5 or abs(after[slot] - RIM_SPOT) <= max(30, abs(before[slot] - RIM_SPOT)) + 0.01

        now, then = appraise(model, scene).whole, appraise(model, there).whole
        gain = (then.points - now.points) * (1 if slot < 5 else -1)
        assert value == pytest.approx(then.points, abs=1e-3)
        assert gain > max(LEAST_GAIN, 2 * (then.resampled_points - now.resampled_points).std(ddof=1)) - 1e-3
    assert count / 10 < moves < count


def test_in_the_demo_nobody_is_sent_onto_a_line_or_a_player_or_within_noise(model):
    check_advice(model, demo_game(), 20)


def test_nor_in_a_real_game(model, real_data):
    check_advice(model, read_game(real_data / "quarters" / "0021500003.csv.xz"), 30)


class Sloped:
    """A model whose value rises with an attacker's y, and whose critics disagree on how fast."""

    def __init__(self, model, slot, slopes, trusted=True):
        self.model, self.slot, self.slopes, self.trusted = model, slot, np.array(slopes), trusted
        self.out_of_distribution, self.movement = model.out_of_distribution, model.movement

    def score(self, scenes, motion):
        scores = self.model.score(scenes)
        critics = (scenes.players[:, 0, self.slot, 1:] * self.slopes)[..., None] * np.ones(6)
        points = critics.mean(axis=1)
        trusted = scores.trusted & self.trusted
        return replace(scores, option_points=points, q_ball=points, resampled_points=critics, trusted=trusted)


@pytest.mark.parametrize(
    ("slopes", "trusted", "moves"),
    [
        ([0.01] * 5, True, True),
        ([0.0005] * 5, True, False),  # too small to call
        ([0.03, -0.01, 0.03, -0.01, 0.01], True, False),  # as large on average, but the critics disagree
        ([0.01] * 5, False, False),  # a model with no skill
    ],
)
def test_a_move_is_advised_only_beyond_the_noise(model, closeout, slopes, trusted, moves):
    scene = moved(closeout, 2, 18, 38)
    x, y, _ = placements(Sloped(model, 2, slopes, trusted), scene, 2).best()
    assert ((x, y) != (18, 38)) == moves
    assert y <= 49  # though the value rises all the way to the sideline


def test_a_coarse_map_still_finds_the_narrow_corner(model, closeout):
    scene = moved(moved(moved(closeout, 0, 28, 10), 5, 25, 12), 2, 6, 39.3)
    assert placements(Sloped(model, 2, [0.01] * 5), scene, 2, seconds=2.5).best()[1] > 48


def test_roughness_is_the_bumps_of_a_map_and_not_its_slope():
    slope = np.add.outer(np.arange(20.0), np.arange(20.0))
    assert roughness(slope) == 0
    assert roughness(slope + 0.1 * (slope % 2)) == pytest.approx(0.1)


@pytest.mark.parametrize("react", [False, True])
@pytest.mark.parametrize("slot", [1, 2, 7])
def test_after_earlier_drags_the_map_and_the_move_still_agree(model, closeout, slot, react):
    case = EditedScene(closeout, moved(moved(closeout, 1, 28, 30), 8, 20, 20), "Dragged", react=react)
    spots = placements(model, case.edited, slot, 1.0, original=closeout if react else None)
    assert spots.own["expected_points"][2] == pytest.approx(
        appraise(model, shown(model, case)).whole.points, abs=1e-4
    )
    row, column = np.argwhere(np.isfinite(spots.values["q_ball"]))[40]
    sent = sent_to(model, case, slot, spots.x[column], spots.y[row])
    assert sent.react == react
    there = appraise(model, shown(model, sent)).whole.points
    assert spots.values["expected_points"][row, column] == pytest.approx(there, abs=1e-3)


def test_the_defense_answers_an_attacker_and_nobody_answers_a_defender(model, closeout):
    before, sent = spots_in(closeout), sent_to(model, EditedScene.of(closeout, "Closeout"), 1, 12, 33)
    after = spots_in(shown(model, sent))
    assert is_simulated(sent)
    assert np.flatnonzero(after[:5] != before[:5]).tolist() == [1]
    assert abs(after[6] - after[1]) < abs(before[6] - after[1]) - 3
    after = spots_in(relocated(model, closeout, 1, 31, 30))
    assert abs(after[6] - RIM_SPOT) < abs(after[1] - RIM_SPOT)
    assert np.flatnonzero(spots_in(relocated(model, closeout, 6, 15, 30)) != before).tolist() == [6]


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
    assert (deep := drawn & (spots.x > 67)).sum() > 10  # nearer, real defenders do trail a fast break
    assert spots.out_of_distribution[deep].all()
    assert not spots.out_of_distribution[np.abs(spots.y - 39).argmin(), np.abs(spots.x - 6.5).argmin()]


def test_a_player_far_out_of_bounds_has_no_best_spot(model, closeout):
    assert placements(model, moved(closeout, 2, -19, -19), 2, seconds=1).best() is None


@pytest.mark.parametrize(("slot", "seconds"), [(10, 1.5), (-1, 1.5), (0, 0), (0, 60), (0, float("nan"))])
def test_a_wrong_slot_or_time_is_refused(model, closeout, slot, seconds):
    with pytest.raises(InputError):
        placements(model, closeout, slot, seconds)
