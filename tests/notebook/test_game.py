"""A game's tables, and the searches and ratings across games."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import qball
from qball import league
from qball.errors import InputError, LibraryError, ModelError
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.library.store import Library
from tests.files import GAME_ID, sample_game
from tests.season.league import CURRY, store
from tests.season.test_other_leagues import ABROAD_ID, import_abroad


@pytest.fixture
def stored():
    store(Library(), sample_game(4, 0.52))
    return qball.open_game(int(GAME_ID))


def test_a_pass_adds_what_the_frames_gained_by_its_catch(game):
    passes, frames = game.passes.dropna(subset="value_added"), game.frames
    assert len(game.passes) == (game.actions["action"] == "pass").sum() >= len(passes) > 20
    assert (passes["value_after"] - passes["value_before"]).tolist() == pytest.approx(
        passes["value_added"].tolist()
    )
    for each in passes[passes["completed"]].itertuples():
        own = frames[frames["possession_id"] == each.possession_id]
        passer = own[(own["frame"] <= each.frame) & (own["handler"] == each.player)]
        assert (passer["expected_points"] - each.value_before).abs().min() < 1e-3
        assert own[own["frame"] > each.frame]["handler"].iat[0] == each.receiver
    assert (passes.loc[~passes["completed"], "value_added"] < 0).all()


def test_the_tables_join_on_their_keys(game):
    both = game.decisions.merge(game.actions, on=["game_id", "possession_id", "action_id"], validate="1:1")
    assert len(both) == len(game.decisions)
    assert (both["player_x"] == both["player_y"]).all()
    assert ((both["action_x"] == "pass") == (both["action_y"] == "pass")).all()
    chosen = game.decisions.query("~turnover").merge(game.frames, on="frame", validate="1:1")
    assert len(chosen) == (~game.decisions["turnover"]).sum()
    assert (chosen["player"] == chosen["handler"]).all()
    assert (chosen["game_clock_x"] == chosen["game_clock_y"]).all()


@pytest.mark.parametrize("table", ["actions", "possessions", "decisions", "frames"])
def test_an_export_is_the_games_table_with_a_name_beside_each_id(stored, table):
    rows, names = qball.export(table), stored.players.set_index("player_id")["player"].to_dict()
    pd.testing.assert_frame_equal(rows, getattr(stored, table))
    names |= stored.players.set_index("team_id")["team"].to_dict()
    for column in set(rows.filter(regex="_id$")) - {"game_id", "possession_id", "action_id"}:
        beside = rows.iloc[:, rows.columns.get_loc(column) + 1]
        assert beside.name == column.removesuffix("_id")
        assert beside.fillna("").tolist() == [names.get(each, "") for each in rows[column]]
    assert list(qball.export(table, library="nowhere")) == list(rows)


def test_the_list_of_games_ends_with_the_demo(stored):
    listed = qball.list_games()
    assert listed[["game_id", "possessions", "scripted"]].to_numpy().tolist() == [
        [GAME_ID, 4, False],
        ["demo", 14, True],
    ]


@pytest.mark.filterwarnings("ignore:This scene is far")
def test_find_takes_names_and_its_rows_open(game):
    found = qball.find(team="warriors", result="made", on_court="curry", order="highest")
    made = game.possessions.query("team == 'GSW' and field_goal_points > 0")
    assert sorted(found["possession_id"]) == made["possession_id"].tolist() != []
    assert found["value"].is_monotonic_decreasing
    assert qball.open_scene(found.iloc[0]).options.at["shoot", "expected_points"] == pytest.approx(
        found["value"].iat[0], abs=1e-3
    )
    assert qball.find(player="Paul", clock=("0:05", "0:00")).empty


def test_a_review_is_the_decisions_that_stand_out(game):
    best = game.review("best", team="GSW")
    expected = game.decisions.query("made_advantage and team == 'GSW'").sort_values(
        "advantage", ascending=False
    )
    assert best["action_id"].tolist() == expected["action_id"].tolist() != []
    assert best["player"].iat[0].split()[-1] in best["description"].iat[0]
    assert game.decisions_by_player("GSW")["best"].sum() == len(best)
    scored = game.possessions.query("team == 'GSW'")["points"].sum()
    assert game.points_against_expected("LAC", "player", defending=True)["points"].sum() == scored


def test_ratings_are_the_models_or_the_librarys(stored):
    assert qball.ratings()["player"].iat[0] == "Stephen Curry"
    pd.testing.assert_frame_equal(qball.ratings("teams", games="library"), qball.export("team_ratings"))
    pd.testing.assert_frame_equal(qball.ratings(by="q_ball", games="library"), qball.export("players"))


@pytest.mark.parametrize("by", ["overall", "defense", "q_ball"])
def test_a_ratings_slide_leads_with_the_tables_first(by):
    words = qball.ratings_slide("teams", by).data[-1].text
    first = league.team(qball.ratings("teams", by)["team_id"].iat[0]).name
    assert next(text for text in words if text in {team.name for team in league.TEAMS.values()}) == first


def test_a_playlists_rows_open(game):
    assert qball.playlists().empty
    SavedWork(Library().folder).add(
        "Film", [Bookmark.of("demo", Library().table("demo", "possessions"), 3)], "Watch"
    )
    (row,) = qball.playlists().itertuples()
    assert (row.playlist, row.note, qball.open_possession(row).clip.possession_id) == ("Film", "Watch", 3)


def test_another_leagues_player_keeps_his_id_and_is_not_his_nba_namesake(tmp_path):
    import_abroad(tmp_path, CURRY)
    game = qball.open_game(ABROAD_ID)
    his = game.passes[game.passes["player_id"] == CURRY]
    assert set(his["player"]) == {f"Player {CURRY}"}
    scene = qball.open_scene(his.iloc[0])
    assert scene.move(CURRY, 30, 30).players.query("has_ball")[["player_id", "x"]].to_numpy().tolist() == [
        [CURRY, 30]
    ]
    with pytest.warns(match="New to the model"):
        assert scene.options["probability"].sum() == pytest.approx(1)
    found = qball.find(on_court=CURRY, team=his["team"].iat[0])
    assert set(his["possession_id"]) <= set(found["possession_id"])
    assert "Stephen Curry" not in found.to_numpy()


def test_a_game_with_no_play_by_play_has_values_and_no_results():
    store(Library(), replace(sample_game(4, 0.52), play_by_play=None))
    game = qball.open_game(GAME_ID)
    assert "no play-by-play" in repr(game)
    assert game.passes["value_added"].notna().any()
    assert game.possessions.query("ending == 'shot'")["points"].isna().all()
    (scoreboard,) = (
        trace for trace in game.possession(0).figure().frames[-1].data if trace.name == "Scoreboard"
    )
    assert scoreboard.text[0].endswith("Result unknown")
    assert "nan" not in scoreboard.text[0]
    for ask in (lambda: game.play_by_play, lambda: game.points_against_expected("GSW")):
        with pytest.raises(LibraryError, match="no play-by-play"):
            ask()


def test_a_model_with_no_skill_gives_values_and_no_advice(unskilled_model, game, scene):
    for holds in (
        lambda: game.passes["verdict"].isna().all() and np.isfinite(game.passes["value_added"]).any(),
        lambda: game.review().empty,
        lambda: not scene.options["best"].any(),
    ):
        with pytest.warns(match="no better than"):
            assert holds()
    assert scene.move("Thompson", 35, 25).where_to_stand("Thompson").best is None
    for ask in (scene.suggest, qball.ratings):
        with pytest.raises(ModelError, match="no better than"):
            ask()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda game: game.possession(99), "no possession 99"),
        (lambda game: game.scene(4, "5:00"), "no tracked play"),
        (lambda game: game.scene(1, "11.46 left"), "not a game clock"),
        (lambda game: game.possession(0).scene(60), "plays from 0 to"),
        (lambda game: game.review("worst"), "costliest, best, missed"),
        (lambda game: game.review(team="Lakers"), "GSW, LAC"),
        (lambda game: game.review(player="Jokic"), "Nobody in this game"),
        (lambda game: qball.find(shot="floater"), "jump_shot"),
        (lambda game: qball.player_slides("Curry"), "Seth Curry"),
        (lambda game: qball.slides("dribbling"), "shooting"),
        (lambda game: qball.open_scene(game.passes), "one row"),
    ],
)
def test_bad_input_says_what_to_give(game, ask, message):
    with pytest.raises(InputError, match=message):
        ask(game)


def test_a_possession_has_its_story_and_its_court_draws_the_matchups(game):
    possession = game.possession(4)
    assert possession.story == game.stories["story"].iat[4]
    assert "kick-out to Barnes" in repr(possession)
    assert "Matchups" not in [trace.name for trace in possession.figure().data]
    frames = possession.figure(matchups=True).frames
    traces = {trace.name: trace for trace in frames[len(frames) // 3].data}
    joined = {x for name in ("Matchups", "Switch") if traces[name].line.width for x in traces[name].x}
    assert joined >= {*traces["Offense"].x, *traces["Defense"].x}
    driving = possession.scene(possession.curve.query("doing == 'drive'")["seconds"].median())
    assert "Drive " in driving.figure().to_json()
    assert "Drive " not in driving.move("Barnes", x=8, y=25).figure().to_json()
