"""Advice on real play. These are validation games: no test may require a result on the test games."""

import pandas as pd
import pytest

from benchmarks.advice import decisions_with_assists, real_scenes, with_shot_clock
from qball.game import HOLD, SHOOT
from qball.models.bundle import load_model
from qball.paths import ASSETS
from qball.plays.label import label_game
from qball.readers import read_game
from qball.scene import Scenes

QUARTERS = 16


@pytest.fixture(scope="module")
def model():
    return load_model(ASSETS / "model")


@pytest.fixture(scope="module")
def games(real_data, model):
    held_out = sorted(game_id for game_id, role in model.card.games.items() if role == "validation")
    games = [
        read_game(real_data / "quarters" / f"{game_id}.csv.xz", real_data / "play_by_play" / f"{game_id}.csv")
        for game_id in held_out[:QUARTERS]
    ]
    return [(game, label_game(game)) for game in games]


@pytest.fixture(scope="module")
def scenes(games):
    return Scenes.join([real_scenes(*game, count=200) for game in games])


def test_few_passes_and_hardly_any_assists_are_costly_but_every_turnover_is(games, model):
    rows = pd.concat([decisions_with_assists(*game, model) for game in games])
    costly, passes = rows["verdict"] == "costly", rows["action"] == "pass"
    assert rows["assist"].sum() > 100
    assert 0.01 < costly[passes].mean() <= 0.05
    assert costly[rows["assist"]].mean() <= 0.02
    assert (rows.loc[costly & passes, "best_other"] == "shoot").mean() <= 1 / 3
    assert (costly & ~rows["turnover"]).sum() >= QUARTERS
    turnovers = sum((plays.possessions["ending"] == "turnover").sum() for _, plays in games)
    assert (rows["cost"][rows["turnover"]] > 0).sum() == turnovers


@pytest.mark.parametrize("shot_clock", [None, 1.0, 0.3])
def test_best_is_never_the_lowest_option_nor_holding_as_time_runs_out(scenes, model, shot_clock):
    scores = model.score(scenes if shot_clock is None else with_shot_clock(scenes, shot_clock))
    clear, best = scores.best_is_clear, scores.best_option
    assert clear.sum() > 50
    assert (best != scores.option_points.argmin(axis=1))[clear].all()
    assert (best[clear & (scores.seconds_left <= 1)] != HOLD).all()


def test_a_fresh_shot_clock_lifts_no_shot(scenes, model):
    early = scenes[scenes.game_clock > 24]
    fresh, usual = (model.score(with_shot_clock(early, clock)).option_points[:, SHOOT] for clock in (24, 14))
    assert abs(fresh - usual).max() < 0.02
