"""What holds for the shipped model always, and what holds in ordinary scenes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qball
from benchmarks import sense
from qball import court
from qball.game import NOBODY, SHOOT
from qball.models.factors import PAIRS
from qball.plays.scenes import scenes_at
from qball.scene import LAGS, TEAMMATES, Scenes


def wild_scenes(seed, count=64):
    """Anything that a scene file may hold: heaps of players, leaps, and unknowns."""
    random = np.random.default_rng(seed)
    players = random.uniform([-20, -20], [114, 70], (count, len(LAGS), 10, 2))
    players[: count // 4] = court.RIM
    players[:, 1:][random.random((count, len(LAGS) - 1, 10)) < 0.3] = np.nan

    def sometimes(high, *shape):
        values = random.uniform(0, high, (count, *shape))
        values[random.random(count) < 0.3] = np.nan
        return values.astype(np.float32)

    return Scenes(
        players=players.astype(np.float32),
        ball=sometimes(60, len(LAGS), 3),
        player_ids=random.choice([0, 5, sense.CURRY, sense.JORDAN], (count, 10)),
        team_ids=random.choice([0, 1610612744], (count, 2)),
        handler=random.integers(0, 5, count),
        held_seconds=random.choice([0, 2, 720], count).astype(np.float32),
        shot_clock=sometimes(24),
        game_clock=sometimes(720),
        period=sometimes(4),
    )


@given(st.integers(0, 2**32 - 1), st.booleans())
def test_probabilities_sum_to_one_and_points_are_points(model, seed, motion):
    scores = model.score(wild_scenes(seed), motion)
    np.testing.assert_allclose(scores.probability.sum(axis=1), 1)
    for points in (scores.option_points, scores.shot_quality, scores.expected_points):
        assert ((points >= 0) & (points <= 4)).all()
    assert ((scores.q_ball >= -0.5) & (scores.q_ball <= scores.option_points + 1e-6)).all()


@given(st.permutations(range(5)), st.permutations(range(5, 10)))
def test_the_order_of_players_changes_nothing(model, scenes, offense, defense):
    scenes, order = scenes[::8], offense + defense
    place = np.argsort(offense)
    shuffled = replace(
        scenes,
        players=scenes.players[:, :, order],
        player_ids=scenes.player_ids[:, order],
        handler=place[scenes.handler],
    )
    before, after = model.score(scenes), model.score(shuffled)
    passes = 1 + place[TEAMMATES[scenes.handler]].argsort(axis=1)
    columns = np.column_stack([np.zeros(len(scenes), int), passes, np.full(len(scenes), 5)])
    for name in ("probability", "option_points", "q_ball"):
        expected = np.take_along_axis(getattr(before, name), columns, axis=1)
        np.testing.assert_allclose(getattr(after, name), expected, atol=1e-5)
    np.testing.assert_allclose(
        model.suggest(shuffled).velocity, model.suggest(scenes).velocity[:, offense], atol=1e-3
    )


@pytest.mark.parametrize("motion", sense.MOTIONS)
@pytest.mark.parametrize("rule", sense.RULES, ids=lambda rule: rule.__name__)
def test_basketball_sense(model, rule, motion):
    assert rule(model, sense.Family(model, motion)).mean() >= 0.95


def test_a_shot_is_worth_its_types_weighted_by_their_chances(model, scenes):
    scores = model.score(scenes)
    weighted = (scores.shot_type_probability * scores.shot_type_points).sum(axis=1)
    np.testing.assert_allclose(weighted, scores.option_points[:, SHOOT], atol=1e-5)
    np.testing.assert_allclose(scores.q_ball[:, SHOOT], weighted, atol=1e-5)


def test_a_pass_is_worth_its_chance_of_arriving_times_its_reward(model, plain_scene):
    passes = qball.score(plain_scene)["options"][1:5]
    assert all(0.5 < each["arrives"] < 1 for each in passes)
    assert [each["arrives"] * each["points_if_caught"] for each in passes] == pytest.approx(
        [each["expected_points"] for each in passes]
    )


@pytest.mark.parametrize("motion", sense.MOTIONS)
def test_the_obvious_is_called_best(model, motion):
    family = sense.Family(model, motion)
    at_rim, spots = family.around(1.5, 4), family.spots(family.around(18, 28))
    spots[:, 4] = at_rim
    layup = model.score(family.scenes(sense.cleared(family.spots(at_rim), at_rim, 9)))
    lob = model.score(family.scenes(sense.cleared(spots, at_rim, 10)))
    assert (layup.best_is_clear & (layup.best_option == SHOOT)).mean() > 0.95
    assert (lob.best_is_clear & (lob.best_option == 4)).mean() > 0.75


def test_a_batch_scores_as_its_scenes_do_alone(model, scenes):
    many = scenes[np.arange(2500) % len(scenes)]
    np.testing.assert_allclose(
        model.score(many).option_points[-1], model.score(many[-1:]).option_points[0], atol=1e-5
    )
    assert model.score(scenes[:0]).probability.shape == (0, 6)


def test_the_curve_is_smooth_between_actions(model, demo):
    game, plays = demo
    frames = np.flatnonzero(plays.handler >= 0)
    steps = np.diff(model.score(scenes_at(game, plays, frames)).expected_points)[np.diff(frames) == 1]
    assert np.quantile(np.abs(steps), 0.75) < 0.01


@pytest.mark.parametrize("motion", sense.MOTIONS)
def test_the_value_rises_when_a_man_comes_open(model, motion):
    family = sense.Family(model, motion)
    covered = family.spots(family.around(20, 27))
    covered[:, 4] = family.around(2, 6)
    covered[:, 9] = covered[:, 4] + 2.5
    left_alone = sense.cleared(covered, covered[:, 4], 10)
    before, after = (model.score(family.scenes(spots)).expected_points for spots in (covered, left_alone))
    assert (after > before).mean() > 0.9


def test_the_actor_stays_close_to_real_play_and_gains_by_it(model, scenes):
    suggestion, scores = model.suggest(scenes), model.score(scenes)
    assert (suggestion.option == np.where(scores.best_is_clear, scores.best_option, NOBODY)).all()
    assert np.linalg.norm(suggestion.velocity, axis=2).max() < 30
    assert suggestion.expected_points.mean() > scores.expected_points.mean()


def test_a_scene_far_from_real_play_is_noticed(model, scenes):
    assert model.out_of_distribution(scenes).scene.mean() < 0.05
    players = scenes.players.copy()
    players[:, :, 7] = (-15, 65)
    assert model.out_of_distribution(replace(scenes, players=players)).players[:, 7].all()
    players[:, :, 5:] = (90, 3)
    assert model.out_of_distribution(replace(scenes, players=players)).scene.mean() > 0.9


@pytest.mark.parametrize("name", PAIRS)
def test_factors_are_non_negative_and_all_in_use(model, name):
    maps = model.factor_maps(name)
    assert min(maps.first.min(), maps.spots.min()) >= 0
    assert (maps.spots.max(axis=(1, 2)) > 0.02).all()


def test_the_shipped_model_was_measured_on_its_test_games_alone(model):
    """What it scored there is reported, and never required: that would invite tuning on them."""
    assert {model.card.games[game] for game in model.card.evaluation["games"]} == {"test"}
