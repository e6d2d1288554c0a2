import json
from itertools import combinations

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qball
from qball import league
from qball.analysis.rankings import impact
from qball.analysis.rankings.paper import Rankings, library_rankings, trained_tables
from qball.analysis.rankings.shrinkage import possession_variance, shrunk
from qball.analysis.rankings.team_scoring import comparisons
from qball.analysis.season.game_scores import LINEUP, final_score
from qball.errors import ModelError
from qball.game import NEXT_ACTIONS
from qball.plays.scenes import scenes_at
from tests.season.league import COARSE, CURRY, FINE, GSW, LAC, PLAYS, SUBSTITUTE, SUBSTITUTED


def lineup_sums(rows):
    """From (five, possessions, mean Q-Ball)."""
    table = [(1, *sorted(five), count, count * 10, count * 10 * mean) for five, count, mean in rows]
    return pd.DataFrame(table, columns=["team_id", *LINEUP, "possessions", "beats", "q_ball_sum"])


def test_impact_is_with_less_without_pooled_over_fours():
    lineups = lineup_sums(
        [
            ((1, 2, 3, 4, 5), 100, 0.50),
            ((1, 2, 3, 4, 6), 100, 0.40),
            ((5, 7, 8, 9, 10), 10, 0.60),
            ((6, 7, 8, 9, 10), 10, 0.20),
            ((11, 12, 13, 14, 15), 500, 0.90),
        ]
    )
    players = impact.player_impacts(impact.substitution_pairs(lineups, 1.0), 1.0).set_index("player_id")
    assert players.index.tolist() == [5, 6]  # nobody else was ever replaced
    assert players["raw_impact"].tolist() == pytest.approx(np.array([1, -1]) * (50 * 0.1 + 5 * 0.4) / 55)
    assert players.loc[5, ["possessions", "possessions_without", "fours"]].tolist() == [110, 110, 2]
    assert players.loc[5, "variance"] == pytest.approx(1 / 55)


def test_impacts_variance_is_that_of_repeated_seasons():
    random = np.random.default_rng(0)
    fives = list(combinations(range(1, 8), 5))
    counts = random.integers(5, 80, len(fives))

    def season(means):
        return impact.player_impacts(
            impact.substitution_pairs(lineup_sums(zip(fives, counts, means, strict=True)), 1.0), 1.0
        )

    # Impact is linear in the lineups' means, so its variance is the sum of its squared responses to each.
    responses = np.array([season(unit)["raw_impact"] for unit in np.eye(len(fives))])
    assert season(np.zeros(len(fives)))["variance"].tolist() == pytest.approx(
        (responses**2 / counts[:, None]).sum(axis=0)
    )


def test_a_lucky_small_sample_does_not_top_the_list():
    random = np.random.default_rng(1)
    counts = np.array([2, 400, *[200] * 30])
    means = np.r_[0.5, 0.2, random.normal(0, 0.1, 30)]
    assert shrunk(means, 1 / counts, 0.0)["value"].argmax() != 0


def test_intervals_cover_the_truth_as_often_as_they_say():
    random = np.random.default_rng(2)
    truth, variances = random.normal(1, 0.3, 4000), 1 / random.integers(2, 100, 4000)
    means = random.normal(truth, np.sqrt(variances))
    found = shrunk(means, variances, 1.0)
    assert np.mean((found["low"] <= truth) & (truth <= found["high"])) == pytest.approx(0.95, abs=0.015)
    assert np.mean((found["value"] - truth) ** 2) < 0.8 * np.mean((means - truth) ** 2)


@given(st.lists(st.tuples(st.floats(-2, 2), st.floats(0, 5)), min_size=1, max_size=12))
def test_a_shrunk_value_lies_between_its_mean_and_the_centre(rows):
    means, variances = np.array(rows).T
    found = shrunk(means, variances, 0.0)
    assert (found["value"] * means >= 0).all()
    assert (np.abs(found["value"]) <= np.abs(means) + 1e-9).all()
    assert ((found["low"] <= found["value"]) & (found["value"] <= found["high"])).all()


def test_the_beats_of_one_possession_are_not_counted_as_independent():
    values = np.random.default_rng(3).normal(0, 1, 5000)
    assert possession_variance(values * 20, np.full(5000, 20)) == pytest.approx(1, rel=0.05)


def test_memorised_results_flatter_only_the_papers_comparison():
    random = np.random.default_rng(4)
    results = pd.DataFrame(
        [(f"g{game}", team, random.normal(100, 10)) for game in range(12) for team in range(200)],
        columns=["game_id", "team_id", "points"],
    )
    fitted = [f"g{game}" for game in range(8)]
    rows = results[results["game_id"].isin(fitted)]
    memorised = rows.assign(team_q_ball_sum=rows["points"], beats=1, points=random.random(len(rows)))
    same, halves, unseen = comparisons(memorised, results, fitted)
    assert same.by_q_ball.r == 1
    assert halves.by_q_ball.low < 0 < halves.by_q_ball.high
    assert unseen.by_q_ball.low < 0 < unseen.by_q_ball.high
    assert (halves.value_games, halves.fitted_scoring_games) == (800, 800)
    assert (unseen.scoring_games, unseen.fitted_scoring_games) == (800, 0)
    assert comparisons(memorised[memorised["team_id"] < 4], results, fitted) == []


def test_points_a_game_come_from_the_final_score_of_a_whole_log_only():
    teams = [league.team(GSW), league.team(LAC)]
    scores = {"home_score": [41, 60, 80, 99, 110], "away_score": [30, 55, 75, 99, 104]}
    log = pd.DataFrame({"period": [1, 2, 3, 4, 5], "game_clock": 0.0, **scores})
    assert final_score(teams, log)["points"].to_pylist() == [110, 104]
    for partial in (log[:1], log[2:], log[:4], log.assign(game_clock=30.0)):
        assert final_score(teams, partial)["points"].to_pylist() == [None, None]


def test_a_teams_mean_is_that_of_the_actions_in_its_exported_frames(library):
    library.remove(FINE)  # the frames of the other two are all on the beat
    frames, teams = qball.export("frames"), qball.export("teams").set_index("team_id")
    assert teams["raw_q_ball"].to_dict() == pytest.approx(
        frames.groupby("team_id")["team_q_ball"].mean().to_dict(), abs=1e-4
    )
    assert teams.loc[GSW, ["games", "possessions", "shots"]].tolist() == [2, PLAYS, PLAYS]
    assert teams.loc[GSW, "points_per_shot"] == pytest.approx(15 / 7, abs=1e-4)


def test_exported_frames_are_the_models_scores(library, model):
    frames = qball.export("frames").query("game_id == @FINE")
    game, plays = library.load(FINE)
    known = np.flatnonzero(plays.next_action >= 0)
    direct = model.score(scenes_at(game, plays, known))
    assert frames[[f"p_{name}" for name in NEXT_ACTIONS]].to_numpy() == pytest.approx(
        direct.probability, abs=1e-5
    )
    assert frames["q_ball"].to_numpy() == pytest.approx(
        direct.q_ball[np.arange(len(known)), plays.next_action[known]], abs=1e-5
    )
    first_pass = frames[frames["next_action"].str.startswith("pass")].iloc[0]
    receiver = first_pass[f"teammate_{first_pass['next_action'][-1]}_id"]
    assert [first_pass["handler_id"], receiver] == plays.actions.loc[0, ["player_id", "receiver_id"]].tolist()
    assert frames.groupby("possession_id")["points"].first().tolist() == plays.possessions["points"].tolist()


def test_small_samples_are_held_back_until_the_minimum_is_lowered(scored, model):
    rankings = library_rankings(scored, model.card)
    assert rankings.table("lineups")["rank"].isna().all()
    lineups = rankings.table("lineups", minimum=5)
    ranked = lineups[lineups["possessions"] >= 5]
    assert ranked["rank"].tolist() == (ranked.index + 1).tolist() != []
    assert ranked["q_ball"].is_monotonic_decreasing
    assert lineups["rank"].count() == len(ranked) < len(lineups)
    players = rankings.table("players", minimum=5).set_index("player_id")
    assert players.loc[SUBSTITUTE.player_id, "possessions"] == PLAYS / 2
    assert players.loc[CURRY, "impact"] > players.loc[SUBSTITUTE.player_id, "impact"]


def test_a_name_stays_text_in_an_exported_table(library, tmp_path):
    qball.export("players", tmp_path / "players.csv")
    assert f"'{SUBSTITUTE.name}" in pd.read_csv(tmp_path / "players.csv")["player"].tolist()


@pytest.mark.parametrize("table", ["frames", "teams", "players", "lineups"])
def test_an_empty_library_exports_the_columns_alone(table, tmp_path):
    assert qball.export(table, tmp_path / "empty.parquet").empty
    assert "team_id" in pd.read_parquet(tmp_path / "empty.parquet")


def test_a_bundle_carries_the_rankings_of_its_training_games_only(library, scored, model):
    card = msgspec.structs.replace(model.card, games={FINE: "test", COARSE: "train", SUBSTITUTED: "train"})
    card.tables = json.loads(
        json.dumps(trained_tables(scored.library, card, scored.snapshot().scores), allow_nan=False)
    )
    carried = Rankings.of_card(card)
    library.remove(FINE)
    assert carried.source.games == carried.source.first_quarters == 2
    for name in ("teams", "players", "lineups"):
        pd.testing.assert_frame_equal(carried.table(name), qball.export(name))
    card.tables["format"] += 1
    with pytest.raises(ModelError, match="another version"):
        Rankings.of_card(card)
