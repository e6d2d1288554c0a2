from dataclasses import replace
from itertools import permutations

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.analysis.find import Filter, find
from qball.analysis.review import (
    clear_decisions,
    decision_totals,
    points_against_expected,
    unjudged_turnovers,
)
from qball.analysis.season import Season
from qball.analysis.similar import similar_possessions
from qball.analysis.similar.situations import HANDLER_WEIGHT, nearest, situation_columns
from qball.errors import InputError
from qball.library.store import Library
from qball.plays.scenes import scenes_at
from qball.scene import Scene, ScenePlayer, Scenes
from tests.season.league import (
    BARNES,
    COARSE,
    CURRY,
    FINE,
    GRIFFIN,
    GSW,
    LAC,
    PAUL,
    PLAYS,
    SUBSTITUTE,
    SUBSTITUTED,
    THOMPSON,
)


@pytest.mark.parametrize(
    ("wanted", "plays"),
    [
        ({"player_id": BARNES, "results": ("missed",), "shots": ("three",)}, [4]),
        ({"player_id": THOMPSON, "shots": ("three",)}, [2, 10]),
        ({"team_id": LAC, "results": ("turnover",), "periods": (1,)}, [7]),
        ({"defense_team_id": GSW, "results": ("missed", "turnover")}, [1, 7, 11]),
        ({"shots": ("jump_shot",)}, [1, 11, 13]),
        ({"shots": ("dunk", "hook_shot")}, [0, 3, 9]),
        ({"player_id": CURRY, "defender_id": PAUL}, [12]),
        ({"player_id": GRIFFIN, "clock": (0, 600)}, [9]),
        ({"periods": (4, 5)}, []),
        ({"results": ("fouled",)}, []),
    ],
)
def test_filters_find_the_scripted_plays(scored, wanted, plays):
    found = find(scored.snapshot().possessions, Filter(game_id=FINE, **wanted))
    assert found["possession_id"].tolist() == plays


def test_find_reaches_across_games_and_knows_who_was_on_the_floor(scored):
    possessions = scored.snapshot().possessions
    assert find(possessions, Filter(results=("turnover",)))["game_id"].tolist() == [FINE, COARSE, SUBSTITUTED]
    together = find(possessions, Filter(on_court=(SUBSTITUTE.player_id, THOMPSON)))
    assert set(zip(together["game_id"], together["team_id"], strict=True)) == {(SUBSTITUTED, GSW)}
    assert len(together) == PLAYS / 2
    with pytest.raises(InputError, match="airball"):
        Filter(results=("airball",))


def test_find_works_before_scoring_and_sorts_the_unscored_last(library, model):
    season = Season(library, model.card.fingerprint)
    assert len(find(season.snapshot().possessions, Filter(player_id=THOMPSON), "highest")) == 9
    season.score(COARSE, model)
    for order, rising in (("highest", False), ("lowest", True)):
        found = find(season.snapshot().possessions, Filter(), order)
        assert set(found["game_id"][:PLAYS]) == {COARSE}
        assert found["value"][:PLAYS].tolist() == sorted(found["value"].dropna(), reverse=not rising)


def test_an_empty_library_offers_the_demo_and_stays_empty(model, tmp_path):
    season = Season(Library(), model.card.fingerprint)
    season.score("demo", model)
    assert set(season.snapshot().possessions["game_id"]) == {"demo"}
    assert not (tmp_path / "library").exists()


def test_the_play_most_like_a_frame_is_itself_and_then_its_copies(scored):
    game, plays = scored.library.load(FINE)
    frame = plays.possessions["end_frame"].iat[9]
    scene = scenes_at(game, plays, np.array([frame])).scene(0)
    itself = similar_possessions(scene, scored.snapshot()).iloc[0]
    assert (itself["game_id"], itself["possession_id"], itself["feet"]) == (FINE, 9, 0)
    assert itself["game_clock"] == pytest.approx(game.tracking.game_clock[frame], abs=0.01)

    others = similar_possessions(scene, scored.snapshot(), 8, exclude=(FINE, 9))
    assert others["possession_id"].tolist()[:2] == [9, 9]
    assert len(set(zip(others["game_id"], others["possession_id"], strict=True)) - {(FINE, 9)}) == 8
    assert others["feet"].is_monotonic_increasing

    listed_otherwise = msgspec.structs.replace(scene, defense=scene.defense[::-1])
    assert similar_possessions(listed_otherwise, scored.snapshot(), 8, (FINE, 9))[
        "feet"
    ].tolist() == pytest.approx(others["feet"].tolist())


@given(st.integers(0, 10**6))
def test_distance_is_that_of_the_best_pairing(seed):
    spots = np.random.default_rng(seed).integers(0, 48, (4, 10, 2))
    scenes = []
    for ten in spots.tolist():
        players = [ScenePlayer(x=x, y=y) for x, y in ten]
        scenes.append(
            Scene(
                format=1, handler=0, held_seconds=1, shot_clock=None, offense=players[:5], defense=players[5:]
            )
        )

    def paired(ours, theirs):
        return min(
            np.linalg.norm(ours - theirs[list(order)], axis=1).sum()
            for order in permutations(range(len(ours)))
        )

    own = spots[0]
    expected = [
        HANDLER_WEIGHT * paired(own[:1], other[:1])
        + paired(own[1:5], other[1:5])
        + paired(own[5:], other[5:])
        for other in spots
    ]
    rows, feet = nearest(Scenes.of(scenes[:1]), pa.table(situation_columns(Scenes.of(scenes))))
    assert feet == pytest.approx(np.array(expected)[rows] / (HANDLER_WEIGHT + 9), abs=1e-4)


def test_review_lists_only_clear_gaps_of_the_right_sign_largest_first(scored):
    scores = scored.scores(FINE)
    best, costliest = (clear_decisions(scores, kind) for kind in ("best", "costliest"))
    assert (set(best["verdict"]), set(costliest["verdict"])) == ({"best"}, {"costly"})
    assert costliest["turnover"].iloc[0]
    teams = set(scores.decisions["team_id"].to_pylist())
    totals = pd.concat([decision_totals(scores, team_id) for team_id in teams])
    assert totals["made"].sum() == pytest.approx(best["gain"].sum())
    assert (totals["turnover_cost"] + totals["choice_cost"]).sum() == pytest.approx(-costliest["gain"].sum())
    assert totals["decisions"].sum() == len(scores.decisions)
    assert (best["gain"].min() > 0, costliest["gain"].max() < 0) == (True, True)
    assert (best["gain"].is_monotonic_decreasing, costliest["gain"].is_monotonic_increasing) == (True, True)
    first = best.iloc[0]
    assert set(clear_decisions(scores, "best", player_id=first["player_id"])["player_id"]) == {
        first["player_id"]
    }
    assert set(clear_decisions(scores, "best", team_id=first["team_id"])["team_id"]) == {first["team_id"]}


def test_points_add_up_to_the_scoreboard_and_one_side_allows_what_the_other_scores(scored):
    scores, log = scored.scores(FINE), scored.library.table(FINE, "play_by_play")
    by_player = points_against_expected(scores, GSW, "player")
    assert by_player["points"].sum() == log["away_score"].iat[-1]
    assert by_player.loc[THOMPSON, ["shots", "points"]].tolist() == [3, 8]
    for table in (
        points_against_expected(scores, GSW, "period"),
        points_against_expected(scores, LAC, "period", defending=True),
        points_against_expected(scores, LAC, "player", defending=True),
    ):
        assert table.sum().tolist() == pytest.approx(by_player.sum().tolist())
    assert points_against_expected(scores, LAC, "player", defending=True).loc[PAUL, "points"] >= 3


def test_review_counts_the_turnovers_that_it_cannot_judge(scored):
    game, scores = scored.library.load(FINE)[0], scored.scores(FINE)
    log = game.play_by_play
    turnover = log[log["kind"] == "turnover"]
    team_id = turnover["team_id"].iloc[0]
    assert unjudged_turnovers(game, scores, team_id) == ""
    more = replace(game, play_by_play=pd.concat([log, turnover]))
    assert "1 turnover that the cameras missed" in unjudged_turnovers(more, scores, team_id)
    assert "without play-by-play" in unjudged_turnovers(replace(game, play_by_play=None), scores, team_id)
