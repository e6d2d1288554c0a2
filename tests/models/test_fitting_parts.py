from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import ThreadpoolController

from qball.errors import ModelError
from qball.game import Player
from qball.models.grid import Grid
from qball.models.layers import one_thread
from qball.models.recipe import DISCOUNTS, RECIPES
from qball.models.roster import TRAITS
from qball.training.augmentation import masked
from qball.training.dataset import collect
from qball.training.metrics import calibration, skill_over, value_scores
from qball.training.replay_buffer import Episodes, ReplayBuffer
from qball.training.split import split_games
from qball.training.traits import build_roster, fold_of_game

GRID = Grid((-1.0, 2.0), 1.5, (5, 4))


@pytest.fixture(scope="module")
def data(demo):
    return collect([demo, demo])


def episodes(data, recipe="default"):
    rewards = np.arange(1.0, len(data.possessions) + 1)[:, None].repeat(3, axis=1)
    return Episodes(data, RECIPES[recipe], rewards)


def test_games_are_split_by_remainder():
    roles = split_games(["0021500003", "0021500004", "0021500005", "0021500006"], test=["21500006"])
    assert [int(game) % 7 for game in roles] == [0, 1, 2, 3]
    assert list(roles.values()) == ["test", "validation", "train", "test"]


def test_a_small_library_borrows_a_validation_game_and_a_tiny_one_is_refused():
    assert list(split_games(["0021500005", "0021500006"]).values()) == ["train", "validation"]
    assert list(split_games(["0021500004", "0021500011"]).values()) == ["train", "validation"]
    with pytest.raises(ModelError, match="at least two games"):
        split_games(["0021500003", "0021500005"])
    with pytest.raises(ModelError, match="0021500009"):
        split_games(["0021500005", "0021500006"], test=["0021500009"])


@given(st.floats(-1, 5), st.floats(2, 6.5))
def test_a_table_is_read_with_interpolation(x, y):
    plane = torch.tensor(2 * GRID.knots().real - GRID.knots().imag)[None]
    assert float(GRID.read(plane, np.array([x + 1j * y]))) == pytest.approx(2 * x - y, abs=1e-4)


def test_roughness_is_the_papers_sum_over_pairs_of_cells():
    table = np.random.default_rng(0).random((3, *GRID.shape))
    knots, cells = GRID.knots().ravel() / GRID.step, table.reshape(3, -1)
    kernel = np.exp(-(np.abs(knots[:, None] - knots) ** 2) / (2 * 1.2**2))
    expected = (kernel * ((cells[:, :, None] - cells[:, None]) ** 2).sum(axis=0)).sum() / kernel.sum(
        axis=1
    ).max()
    assert float(GRID.roughness(torch.tensor(table).float(), 1.2)) == pytest.approx(expected, rel=1e-4)


def test_a_shot_is_terminal_and_worth_exactly_its_reward(data):
    rows = data.where("on_beat", "shoots")
    step = episodes(data).after(rows, 0.0)
    assert not step.discount.any()
    np.testing.assert_array_equal(
        step.reward, (data.column("possession")[rows, None] + 1.0).repeat(3, axis=1)
    )


@given(st.floats(0, 30))
def test_a_target_never_leaves_its_episode_and_pays_only_at_the_end(data, lookahead):
    play = episodes(data)
    step = play.after(play.rows, lookahead)
    goes_on, seconds = step.discount[:, 0] > 0, data.column("seconds")
    assert (data.column("possession")[step.next_rows] == data.column("possession")[play.rows]).all()
    assert not step.reward[goes_on].any()
    np.testing.assert_array_equal(
        step.reward[~goes_on, 0], data.column("possession")[play.rows][~goes_on] + 1
    )
    steps = (seconds[step.next_rows] - seconds[play.rows])[goes_on, None] / 0.24
    np.testing.assert_allclose(step.discount[goes_on], np.power(DISCOUNTS, steps), rtol=1e-5)


def test_a_pass_bootstraps_from_its_receiver(data):
    rows = data.where("on_beat", "passes", "completed")
    step = episodes(data).after(rows, 0.0)
    assert (step.discount[:, 0] > 0).mean() > 0.9
    assert (data.scenes.handler[step.next_rows] != data.scenes.handler[rows])[step.discount[:, 0] > 0].all()


def test_only_the_paper_drops_short_episodes(data):
    short = replace(data, possessions=data.possessions.assign(duration=3.9))
    assert len(episodes(short).rows) == len(data.where("on_beat"))
    assert not len(episodes(short, "paper").rows)


def test_the_buffer_forgets_its_oldest_rows():
    buffer = ReplayBuffer(5, np.random.default_rng(0))
    buffer.add(np.arange(4))
    buffer.add(np.arange(4, 8))
    assert set(buffer.sample(200)) == {3, 4, 5, 6, 7}


@given(st.integers(0, 1000))
def test_masking_hides_things_but_moves_nobody(data, seed):
    hidden = masked(data.scenes, np.random.default_rng(seed))
    np.testing.assert_array_equal(hidden.players[:, 0], data.scenes.players[:, 0])
    assert np.isnan(hidden.players[:, 1]).mean() > np.isnan(data.scenes.players[:, 1]).mean()


def test_a_games_own_shots_stay_out_of_the_rates_that_predict_them(demo, data):
    log, skill = demo[0].play_by_play, TRAITS.index("makes_threes")
    shooter = int(log.loc[(log["kind"] == "shot") & (log["value"] == 3), "player_id"].iloc[0])
    cold = log.assign(points=np.where(log["player_id"] == shooter, 0, log["points"]))
    hot = log.assign(points=np.where(log["player_id"] == shooter, log["value"], log["points"]))
    rosters = [build_roster({}, data, [first, log])[0] for first in (cold, hot)]
    low, high = (roster.traits[:, roster.player_rows(np.array(shooter)), skill] for roster in rosters)
    assert low[0] < high[0]
    assert low[fold_of_game(np.array(0))] == high[fold_of_game(np.array(0))]


def test_a_player_who_was_never_seen_is_listed_with_his_build(demo, data):
    giant = Player(5, "Tall Rookie", position="C", height_inches=86)
    roster, records = build_roster({5: giant}, data, [demo[0].play_by_play] * 2)
    assert (records[1].name, records[1].games) == ("Tall Rookie", 0)
    assert roster.traits[0, 1, TRAITS.index("height")] == 2


def test_skill_slope_and_bias_on_known_truth():
    random = np.random.default_rng(0)
    games, truth = np.arange(40_000) % 50, random.normal(1, 0.5, 40_000)
    real = truth + random.normal(0, 1, len(truth))
    right, bold = value_scores(games, real, truth), value_scores(games, real, 2 * truth - 0.9)
    assert right["skill_interval"][0] < 0.25 / 1.25 < right["skill_interval"][1]
    assert (right["slope"], bold["slope"], bold["bias"]) == pytest.approx((1, 0.5, 0.1), abs=0.03)
    assert skill_over(games, real, truth, 2 * truth - 0.9)[0] == pytest.approx(right["skill"] - bold["skill"])


def test_calibration_error_is_the_mean_gap():
    assert calibration(np.repeat([0.25, 0.75], 4), np.array([1, 0, 0, 0, 1, 0, 0, 0]))["error"] == 0.25


def test_one_thread_holds_numpy_to_one_core_too_and_gives_the_others_back():
    pools = ThreadpoolController().select(user_api="blas").lib_controllers
    numpys = [each for each in pools if "numpy" in each.filepath]
    threads = [torch.get_num_threads(), *(each.num_threads for each in numpys)]
    with one_thread():
        assert {torch.get_num_threads(), *(each.num_threads for each in numpys)} == {1}
    assert [torch.get_num_threads(), *(each.num_threads for each in numpys)] == threads
