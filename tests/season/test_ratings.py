"""Ratings: their estimates, their order, and the bundle and exports that carry them."""

import json

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import qball
from qball.analysis.rankings.ordering import any_separated, has_order, possible_ranks
from qball.analysis.rankings.paper import trained_tables
from qball.analysis.rankings.player_ratings import PRIORS, SIDES, TEAM_DEFENSE_SPREAD, rate_players
from qball.analysis.rankings.rated_possessions import RatedFigure, possessions_behind
from qball.analysis.rankings.ratings import Ratings, library_ratings
from qball.analysis.season.full_possessions import DEFENDERS, LINEUP
from qball.analysis.season.value_added import PARTS, no_credits
from qball.cli import cli
from qball.errors import ModelError
from tests.season.league import COARSE, CURRY, FINE, GSW, LAC, PLAYS, SUBSTITUTE, SUBSTITUTED


def pickup_games(random, players, count):
    """Possessions between fives drawn at random, with no points yet."""
    tens = random.random((count, players)).argsort(axis=1)[:, :10] + 1
    rows = pd.DataFrame(tens, columns=[*LINEUP, *DEFENDERS])
    return rows.assign(team_id=1, defense_team_id=2, points=0.0, possession_id=0, intentional=False)


def covered(rated, name, truth):
    return np.mean((rated[f"{name}_low"] <= truth) & (truth <= rated[f"{name}_high"]))


def test_shot_makings_intervals_cover_the_truth_and_beat_the_raw_figure():
    random, players = np.random.default_rng(0), 300
    possessions = pickup_games(random, players, 20_000)
    truth = random.normal(0, PRIORS["shot_making"][0], players)
    shooters = possessions[LINEUP[0]].to_numpy()  # one of the five, so a shot holds five possessions' worth
    points = 5 * truth[shooters - 1] / 100 + random.normal(0, 1.1, len(shooters))
    credits = pd.DataFrame({"player_id": shooters, "part": PARTS.index("shot_making"), "points": points})
    rated = rate_players(possessions, credits)
    raw = 100 * credits.groupby("player_id")["points"].sum().to_numpy() / rated["possessions"]
    assert covered(rated, "shot_making", truth) == pytest.approx(0.95, abs=0.035)
    assert np.mean((rated["shot_making"] - truth) ** 2) < 0.5 * np.mean((raw - truth) ** 2)


def test_team_defense_finds_who_saves_points():
    random, players = np.random.default_rng(1), 40
    possessions, truth = pickup_games(random, players, 60_000), random.normal(0, TEAM_DEFENSE_SPREAD, players)
    saved = truth[possessions[DEFENDERS].to_numpy() - 1].sum(axis=1) / 100
    rated = rate_players(possessions.assign(points=random.normal(1.05 - saved, 1.14)), no_credits())
    assert np.corrcoef(rated["team_defense"], truth)[0, 1] > 0.55
    assert covered(rated, "team_defense", truth) >= 0.85


@given(st.lists(st.tuples(st.floats(-9, 9), st.floats(0.01, 9)), max_size=12))
def test_no_row_can_rank_beyond_one_that_is_far_from_it(rows):
    rows = pd.DataFrame(rows, columns=["value", "margin"], dtype=float)
    ranks = possible_ranks(rows["value"] - rows["margin"], rows["value"] + rows["margin"])
    least, most = ((rows["value"] + sign * 3 * rows["margin"]).to_numpy() for sign in (-1, 1))
    far_ahead = least[:, None] > most  # [row, other]
    assert (ranks["best_rank"] > far_ahead.sum(axis=0)).all()
    assert (ranks["best_rank"] <= ranks["worst_rank"]).all()
    assert (ranks["worst_rank"] <= len(rows) - far_ahead.sum(axis=1)).all()


def test_only_rows_that_their_intervals_separate_have_an_order():
    values = pd.Series([9.0, 0.2, 0.0])
    narrow, wide = (possible_ranks(values - margin, values + margin) for margin in (1, 30))
    assert narrow.to_numpy().tolist() == [[1, 1], [2, 3], [2, 3]]
    assert (any_separated(narrow), any_separated(narrow[1:]), any_separated(wide)) == (True, False, False)
    assert (has_order(narrow), has_order(wide), has_order(narrow[:0])) == (True, False, False)


def test_one_clear_leader_gives_an_order_though_the_rest_are_alike():
    values = pd.Series([2.5, *[0.0] * 29])
    assert has_order(possible_ranks(values - 2, values + 2))


def test_exported_ratings_have_names_and_parts_that_sum(scored, tmp_path):
    qball.export("ratings", tmp_path / "ratings.csv", library=scored.library.folder)
    rows = pd.read_csv(tmp_path / "ratings.csv").set_index("player_id")
    for whole, parts in (SIDES | {"total": tuple(SIDES)}).items():
        assert rows[whole].to_numpy() == pytest.approx(rows[list(parts)].sum(axis=1), abs=0.03)
        assert (rows[f"{whole}_high"] - rows[f"{whole}_low"] > 4).all()  # three short games settle nothing
    assert rows.loc[CURRY, ["player", "team", "possessions"]].tolist() == ["Stephen Curry", "GSW", PLAYS]
    assert rows.loc[SUBSTITUTE.player_id, "player"] == f"'{SUBSTITUTE.name}"
    assert rows["total"].abs().max() < 10


def test_a_teams_points_a_hundred_add_up_to_its_scores(scored):
    teams = qball.export("team_ratings", library=scored.library.folder).set_index("team_id")
    logs = pd.concat(scored.library.table(info.game_id, "play_by_play") for info in scored.library.games())
    points = logs.groupby("team_id")["points"].sum()
    assert teams.loc[GSW, "points_for"] == pytest.approx(100 * points[GSW] / (3 * PLAYS / 2), abs=0.01)
    assert teams.loc[GSW, "points_against"] == teams.loc[LAC, "points_for"]


def test_fewer_points_against_rank_higher(scored, model):
    teams = library_ratings(scored, model.card).table("teams", 1, "points_against")
    assert teams["points_against"].iat[0] < teams["points_against"].iat[1]


@pytest.mark.parametrize("table", ["ratings", "team_ratings", "lineup_ratings"])
def test_an_empty_library_exports_the_columns_alone(table, scored):
    full = qball.export(table, library=scored.library.folder)
    assert qball.export(table).columns.tolist() == full.columns.tolist()
    assert qball.export(table).empty


def test_the_plays_behind_a_figure_are_those_that_it_was_made_of(scored):
    snapshot = scored.snapshot()

    def behind(*figure):
        return possessions_behind(RatedFigure(*figure), snapshot, [FINE, SUBSTITUTED])

    shots, passes = behind("shot_making", (CURRY,)), behind("passing", (CURRY,))
    own = snapshot.possessions.query("game_id == @FINE and player_id == @CURRY and ending == 'shot'")
    assert sorted(shots["possession_id"]) == own["possession_id"].tolist() != []
    assert shots["credit"].is_monotonic_decreasing
    threw = scored.library.table(FINE, "actions").query(
        "action == 'pass' and completed and player_id == @CURRY"
    )
    assert set(passes["possession_id"]) == set(threw["possession_id"])
    against = behind("points_against", (SUBSTITUTE.player_id,), GSW)
    assert against[["game_id", "team_id"]].drop_duplicates().to_numpy().tolist() == [[SUBSTITUTED, LAC]]
    assert against["credit"].tolist() == (-against["points"]).tolist()
    assert possessions_behind(RatedFigure("net"), snapshot, []).empty


def test_a_bundle_carries_the_ratings_of_every_game(scored, model):
    card = msgspec.structs.replace(model.card, games={FINE: "test", COARSE: "train", SUBSTITUTED: "train"})
    tables = trained_tables(scored.library, card, scored.snapshot().scores)
    card.tables = json.loads(json.dumps(tables, allow_nan=False))
    carried = Ratings.of_card(card)
    assert carried.source.games == 3
    for name, table in (("players", "ratings"), ("teams", "team_ratings")):
        exported = qball.export(table, library=scored.library.folder)
        pd.testing.assert_frame_equal(carried.table(name), exported, check_dtype=False)
    assert carried.table("lineups").empty  # none has played enough to be carried
    card.tables["ratings"]["format"] += 1
    with pytest.raises(ModelError, match="another version"):
        Ratings.of_card(card)


def test_a_model_with_no_skill_rates_and_orders_nobody(library, unskilled_model, tmp_path):
    with pytest.raises(ModelError, match="no better than"):
        qball.export("ratings")
    with pytest.warns(UserWarning, match="no better than"):
        lineups = qball.export("lineups")
    assert len(lineups) == 6
    assert lineups[["rank", "q_ball", "low", "high"]].isna().all(axis=None)
    result = CliRunner().invoke(cli, ["export", "teams", "--out", str(tmp_path / "teams.csv")])
    assert (result.exit_code, "no better than" in " ".join(result.output.split())) == (0, True)
    assert len(qball.export("team_ratings")) == 2
