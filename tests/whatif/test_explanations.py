"""SHAP. Nothing here depends on the shipped model's exact numbers."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace as replace_arrays

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from qball import court
from qball.analysis.cases import presets
from qball.analysis.edits import moved, swapped, with_clocks
from qball.analysis.explanations import BALL, GAME_CLOCK, PARTS, SHOT_CLOCK, Coalitions, explain_scene
from qball.analysis.options import MEASURES, SCENE, values_of
from qball.court import spots_of, xy_of
from qball.errors import InputError
from qball.matchups import mirrored
from qball.scene import Scenes
from qball.scores import option_names
from qball.training.fit_formations import k_medians

JORDAN = 201599


@pytest.fixture(scope="module")
def explained(model, replayed):
    return explain_scene(model, replayed)


def test_the_estimate_is_close_to_exact_shapley_values(model, replayed, explained):
    exact = Coalitions(model, replayed).exact()
    errors = np.abs(explained.parts - exact.parts)
    assert errors.max() < 0.015
    assert errors.mean() < 0.15 * np.abs(exact.parts).mean()
    np.testing.assert_allclose(explained.base, exact.base, atol=1e-5)


def test_exact_values_split_an_interaction_evenly(model, closeout):
    class Known(Coalitions):
        """Worth 0.3 with the ball, and 0.2 more with both clocks."""

        def values(self, present):
            worth = 0.3 * present[:, BALL] + 0.2 * present[:, SHOT_CLOCK] * present[:, GAME_CLOCK]
            return np.tile(1 + worth[:, None], 14)

    known = Known(model, closeout).exact().of("shoot")
    np.testing.assert_allclose(known.parts, [0] * 10 + [0.3, 0.1, 0.1], atol=1e-12)
    assert (known.base, known.value) == pytest.approx((1, 1.5))


@pytest.mark.parametrize("measure", MEASURES)
def test_parts_sum_to_the_models_value_of_every_option(model, replayed, explained, measure):
    values = values_of(model.score(Scenes.of([replayed])), measure)[0]
    for option, value in zip([*option_names(replayed.handler), SCENE], values, strict=True):
        explanation = explained.of(option, measure)
        assert explanation.base + explanation.parts.sum() == pytest.approx(value, abs=1e-4)
        assert np.count_nonzero(explanation.parts) > 10  # shap's default would zero all but ten


def test_a_gap_is_explained_by_the_gaps_of_the_parts(explained):
    shoot, hold, gap = explained.of("shoot"), explained.of("hold"), explained.of("shoot", versus="hold")
    assert gap.value == pytest.approx(shoot.value - hold.value)
    assert gap.base + gap.parts.sum() == pytest.approx(gap.value)
    np.testing.assert_allclose(gap.parts, shoot.parts - hold.parts, atol=1e-12)


def test_the_same_scene_gives_the_same_answer_on_any_thread_and_leaves_numpy_alone(
    model, replayed, explained
):
    np.random.seed(5)  # noqa: NPY002
    with ThreadPoolExecutor(2) as threads:
        for again in threads.map(lambda _: explain_scene(model, replayed), range(2)):
            np.testing.assert_array_equal(again.parts, explained.parts)
    assert np.random.random() == np.random.RandomState(5).random()  # noqa: NPY002


@settings(max_examples=4)
@given(offense=st.permutations(range(5)), defense=st.permutations(range(5)))
def test_the_order_of_players_changes_nothing(model, replayed, explained, offense, defense):
    shuffled = replace(
        replayed,
        handler=offense.index(replayed.handler),
        offense=[replayed.offense[slot] for slot in offense],
        defense=[replayed.defense[slot] for slot in defense],
    )
    again, rows = explain_scene(model, shuffled), [*offense, *(5 + slot for slot in defense), 10, 11, 12]
    passes = {f"pass:{new}": f"pass:{old}" for new, old in enumerate(offense) if old != replayed.handler}
    for new, old in {"shoot": "shoot", "hold": "hold", **passes}.items():
        np.testing.assert_allclose(again.of(new).parts, explained.of(old).parts[rows], atol=1e-9)


def test_a_hand_in_his_face_is_blamed_on_that_defender(model, closeout):
    tight, away = (explain_scene(model, moved(closeout, 5, 5.2, y)).of("shoot").parts for y in (46, 34))
    assert tight[:10].argmin() == 5
    assert tight[5] < -0.05
    assert away[5] > 0


def test_who_shoots_is_the_part_of_having_the_ball(model, closeout):
    shooter, centre = (
        explain_scene(model, scene).of("shoot").parts for scene in (closeout, swapped(closeout, 0, JORDAN))
    )
    assert shooter[BALL] - centre[BALL] > 0.1
    assert centre[BALL] < 0


def test_a_dying_shot_clock_is_what_hurts_holding_and_an_unknown_clock_is_nothing(model, closeout):
    parts = explain_scene(model, with_clocks(closeout, shot_clock=1.0)).of("hold").parts
    assert parts.argmin() == SHOT_CLOCK
    assert parts[GAME_CLOCK] == 0


def test_every_part_present_is_the_scene_itself(model, replayed):
    game = Coalitions(model, replayed)
    for formation in model.card.formations:
        whole = game.scenes(np.ones((1, len(PARTS)), bool), formation)
        np.testing.assert_allclose(whole.players, game.scene.players, atol=1e-4)
        np.testing.assert_allclose(whole.ball, game.scene.ball, atol=1e-4)


@pytest.mark.parametrize("name", ["drive-and-kick", "post-double", "three-on-two"])
def test_absent_players_stand_where_real_ones_do(model, name):
    game = Coalitions(model, presets()[name].original)
    present = np.random.default_rng(0).random((60, len(PARTS))) < 0.5
    present[0] = False
    for formation in model.card.formations:
        scenes = game.scenes(present, formation)
        spots = scenes.players[:, 0]
        assert ((spots >= 0) & (spots <= (court.LENGTH, court.WIDTH))).all()
        strange = model.out_of_distribution(scenes)
        assert not strange.scene[0]
        assert strange.players[~present[:, :10]].mean() < 0.05


def test_slow_work_can_be_dropped_between_steps(model, closeout, replayed, explained):
    pauses = []

    def give_up_late():
        pauses.append(None)
        if len(pauses) == 4:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        explain_scene(model, closeout, give_up_late)
    np.testing.assert_array_equal(explain_scene(model, replayed).parts, explained.parts)


def test_a_pass_to_himself_is_refused(replayed, explained):
    with pytest.raises(InputError, match="to the handler himself"):
        explained.of(f"pass:{replayed.handler}")


def test_formations_are_found_whatever_the_side_and_the_order_of_teammates(model, closeout):
    random, truth = np.random.default_rng(0), model.card.formations[0]
    true_spots = spots_of(np.array(truth.offense + truth.defense))
    spots = true_spots + spots_of(random.normal(0, 0.7, (200, 10, 2)))
    spots[::2] = mirrored(spots[::2])
    spots[:, 1:5], spots[:, 5:] = (
        random.permuted(spots[:, 1:5], axis=1),
        random.permuted(spots[:, 5:], axis=1),
    )
    scenes = Scenes.of([replace(closeout, game_clock=300.0)] * 200)
    (found,) = k_medians(replace_arrays(scenes, players=xy_of(spots)[:, None]), count=1)
    assert np.abs(found.spots_for(true_spots[:5]) - true_spots).max() < 0.6
    assert found.shot_clock == closeout.shot_clock


def test_frames_that_are_all_alike_and_have_no_shot_clock_give_one_formation(closeout):
    (found,) = k_medians(Scenes.of([replace(closeout, shot_clock=None, game_clock=300.0)] * 9), count=4)
    stored = msgspec.json.decode(msgspec.json.encode(found), type=type(found))
    assert (stored.share, stored.shot_clock) == (1, None)
