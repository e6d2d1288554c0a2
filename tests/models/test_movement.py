"""The movement network: what holds for any input, its sense in drawn plays, its data, and its file."""

import copy
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import coverages, movement_sense
from benchmarks.sense import Family
from qball import court
from qball.errors import InputError, ModelError
from qball.figures.movement import movement_slide
from qball.game import NOBODY
from qball.models.bundle import load_model, save_model
from qball.models.card import read_card
from qball.models.movement import COVERAGES, NOISE, UNDECIDED, MovementState, Routes, ball_handlers
from qball.paths import ASSETS
from qball.plays.label import label_game
from qball.plays.scenes import scenes_at
from qball.training import movement_data
from qball.training.movement_data import collect_beats
from qball.training.movement_evaluation import evaluate_movement
from qball.training.movement_examples import ExampleSource
from tests.files import sample_game
from tests.models.test_scoring import wild_scenes

FORMAT_1 = Path(__file__).parent / "samples" / "format-1" / "model.zip"
SEEDS = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def beats(demo):
    return collect_beats([demo], 1)


@pytest.fixture(scope="module")
def moments(beats):
    """States of the demo, with the offense's next four beats."""
    rows = np.flatnonzero(beats.is_scene & (beats.after >= 4))[::8]
    return beats.state(rows), beats.routes(rows, 4)


@settings(max_examples=10)
@given(SEEDS)
def test_any_scene_with_any_routes_moves_finitely_and_keeps_the_routes(model, seed):
    random, state = np.random.default_rng(seed), MovementState.of(wild_scenes(seed, 16))
    routes = Routes.free(16, 2)
    fixed = random.random((16, 2, 10)) < 0.4
    routes.players[fixed] = random.uniform(0, 50, (fixed.sum(), 2))
    routes.handler[:] = random.integers(UNDECIDED, 5, (16, 2))
    coverage = random.integers(NOBODY, len(COVERAGES), 16)
    for noise in (None, random.standard_normal((16, 2, 10, NOISE))):
        players = model.movement.rollout(state, routes, coverage, noise)
        assert np.isfinite(players).all()
        assert np.array_equal(players[fixed], routes.players[fixed])


@settings(max_examples=5)
@given(SEEDS)
def test_the_order_of_players_changes_nothing(model, moments, seed):
    random, (state, routes) = np.random.default_rng(seed), moments
    order = np.concatenate([random.permutation(5), 5 + random.permutation(5)])
    slot = np.append(order.argsort(), [UNDECIDED, NOBODY])
    shuffled = (
        replace(
            state,
            players=state.players[:, :, order],
            player_ids=state.player_ids[:, order],
            handler=slot[state.handler],
        ),
        replace(routes, players=routes.players[:, :, order], handler=slot[routes.handler]),
    )
    expected = model.movement.rollout(state, routes, "switch")[:, :, order]
    np.testing.assert_allclose(model.movement.rollout(*shuffled, "switch"), expected, atol=0.01)


def test_a_sampled_step_is_the_same_in_any_batch(model, moments):
    state, routes = moments[0], Routes.free(len(moments[0]))
    noise = np.random.default_rng(0).standard_normal((len(state), 10, NOISE))
    together = model.movement.step(state, routes, noise=noise)
    alone = model.movement.step(state[3:4], routes[3:4], noise=noise[3:4])
    np.testing.assert_allclose(alone[0], together[3], atol=1e-3)
    assert np.abs(model.movement.step(state, routes, noise=-noise) - together).mean() > 0.2


def test_a_small_change_of_route_moves_the_defense_a_little(model, moments):
    state, routes = moments
    nudged = routes.players.copy()
    nudged[:, :, 1] += 0.05
    moved = model.movement.rollout(state, replace(routes, players=nudged)) - model.movement.rollout(
        state, routes
    )
    assert 0 < np.abs(moved[:, :, 5:]).max() < 0.5


def test_an_unknown_player_is_an_average_one(model, moments):
    state, routes = moments
    unknown, average = (replace(state, player_ids=np.full_like(state.player_ids, each)) for each in (7, 0))
    assert np.array_equal(model.movement.step(unknown, routes), model.movement.step(average, routes))


def test_an_unknown_coverage_is_refused(model, moments):
    with pytest.raises(InputError, match="drop, switch, trap"):
        model.movement.step(*moments, "zone")


@pytest.mark.parametrize("rule", movement_sense.RULES, ids=lambda rule: rule.__name__)
def test_basketball_sense(model, rule):
    assert rule(model, Family(model, "unknown", 60)).mean() >= 0.9


@pytest.mark.parametrize("coverage", COVERAGES)
def test_the_recogniser_names_the_coverage_asked_for(model, coverage):
    named = movement_sense.named_coverages(model, Family(model, "standing", 60), coverage, sampled=False)
    assert (named == coverage).mean() >= 0.8


def test_drawn_ball_screens_are_played_in_the_coverage_asked_for(model):
    assert coverages.named_shares(model, coverages.drawn_screens(25, seed=3), runs=4).mean().min() >= 0.8


def test_a_later_pass_is_hidden_but_not_one_in_the_air():
    routes = Routes.free(3, 3)
    routes.handler[:] = [[0, 2, 2], [2, 2, 3], [0, UNDECIDED, UNDECIDED]]
    routes.ball[0, 1], routes.ball[1] = 20, 20
    hidden = routes.without_later_passes()
    assert hidden.handler.tolist() == [[0, 0, 0], [2, 2, 2], [0, UNDECIDED, UNDECIDED]]
    assert np.isfinite(hidden.ball[..., 0]).tolist() == [[False] * 3, [True, True, False], [False] * 3]


def test_a_ball_route_says_who_has_it_and_to_whom_it_flies():
    attackers = np.broadcast_to([(30, 25), (25, 5), (25, 45), (4, 2), (4, 48)], (7, 5, 2))
    ball = np.array([(29, 25, 3), (27, 15, 5), (25, 6, 4), (24, 5, 8), (15, 15, 16), (6, 24, 11), (9, 20, 5)])
    assert ball_handlers(ball, attackers).tolist() == [0, 1, 1, 1, NOBODY, NOBODY, UNDECIDED]


def test_training_sees_a_frame_as_a_scene_shows_it(demo, beats):
    game, plays = demo
    frame = int(plays.possessions["start_frame"][2]) + 4 * 13
    scene = MovementState.of(scenes_at(game, plays, np.array([frame])))
    row = np.abs(beats.players - scene.players[0, 0]).sum(axis=(1, 2)).argmin(keepdims=True)
    np.testing.assert_allclose(beats.state(row).players, scene.players, atol=0.02)
    assert np.array_equal(beats.player_ids[row], scene.player_ids) and beats.handler[row] == scene.handler


def test_both_frame_rates_give_the_same_figures(model):
    games = [sample_game(6, frame_seconds) for frame_seconds in (0.04, 0.52)]
    fine, coarse = (evaluate_movement(model.movement, collect_beats([(g, label_game(g))], 1)) for g in games)
    assert fine["feet"]["network"] == pytest.approx(coarse["feet"]["network"], rel=0.15)
    assert fine["feet"]["network"][-1] < fine["feet"]["constant_velocity"][-1] / 2


def test_the_slide_shows_the_stored_figures(model):
    stored = copy.deepcopy(model.card.evaluation)
    stored["movement"]["feet"]["network"][3], stored["movement"]["open_share"]["real"] = 7.77, 0.456
    shown = " ".join(movement_slide(stored).data[-1].text)
    assert "7.8 ft" in shown and "7.77" in shown and "45.6%" in shown
    del stored["movement"]
    assert "borrows" in " ".join(movement_slide(stored).data[-1].text)


def test_an_example_never_gives_away_where_a_free_player_goes(beats):
    source = ExampleSource(beats, np.random.default_rng(0))
    examples = source.draw(500)
    routes, real = source.next_beats(examples)
    free = np.isnan(routes.players[:, 0, :, 0])
    assert free[:, 5:].all() and np.array_equal(routes.players[:, 0][~free], real[~free])
    carried = (routes.handler[:, 0] >= 0) & free[np.arange(500), routes.handler[:, 0]]
    to_hands = np.abs(court.spots_of(routes.ball[:, 0] - real[np.arange(500), routes.handler[:, 0]]))
    assert carried.sum() > 100 and not (to_hands[carried] < 5).any()


def test_a_large_library_gives_a_share_of_each_game(demo, beats, monkeypatch):
    monkeypatch.setattr(movement_data, "_MOST_BEATS", len(beats))
    thinned = collect_beats([demo] * 4, 4)
    assert set(thinned.game) == {0, 1, 2, 3} and len(beats) <= len(thinned) < 1.5 * len(beats)


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_bundle_of_format_1_borrows_the_shipped_network(model, moments, tmp_path, saved_again):
    shutil.unpack_archive(FORMAT_1, tmp_path)
    if saved_again:
        save_model(load_model(tmp_path), tmp_path)
    state, routes = replace(moments[0], player_ids=np.zeros_like(moments[0].player_ids)), moments[1]
    borrowed = load_model(tmp_path).movement.step(state, routes)
    np.testing.assert_allclose(borrowed, model.movement.step(state, routes), atol=1e-4)


@pytest.mark.parametrize(
    ("damage", "message"), [(Path.unlink, "lacks"), (lambda path: path.write_bytes(b"?"), "damaged")]
)
def test_damaged_movement_weights_are_refused_on_first_use(scenes, tmp_path, damage, message):
    folder = shutil.copytree(ASSETS / "model", tmp_path / "model")
    damage(folder / read_card(folder).movement.weights_file)
    model = load_model(folder)
    assert np.isfinite(model.score(scenes[:1]).expected_points).all()
    with pytest.raises(ModelError, match=message):
        _ = model.movement
