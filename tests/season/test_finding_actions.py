"""Find by action, coverage, role and circumstance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qball
from qball.analysis.find import Filter, find, find_link, matches, opening_clocks, recent_games
from qball.analysis.find.words import described
from qball.analysis.links import from_query, query_of
from qball.analysis.replay.moments import Moment, locate
from qball.analysis.season import Season
from qball.analysis.season.circumstances import circumstances
from qball.analysis.similar import similar_possessions
from qball.errors import InputError
from qball.plays.events import COVERAGES, EVENTS
from qball.plays.scenes import scenes_at
from tests.season.league import BARNES, COARSE, CURRY, FINE, GRIFFIN, GSW, LAC, PAUL, SUBSTITUTED, THOMPSON

BOGUT, GREEN, REDICK = 101106, 203110, 200755
SCREEN = ("ball_screen",)


def plays_found(scored, **wanted):
    return find(scored.snapshot(), Filter(game_id=FINE, **wanted))["possession_id"].tolist()


@pytest.mark.parametrize(
    ("wanted", "found", "not_found"),
    [
        ({"player_id": CURRY, "actions": SCREEN}, 0, 1),  # Bogut finished it
        ({"player_id": GREEN, "actions": SCREEN}, 0, 1),
        ({"player_id": GREEN, "role": "screener"}, 0, 4),
        ({"player_id": PAUL, "role": "handler", "actions": SCREEN}, 1, 0),
        ({"player_id": GRIFFIN, "role": "shooter", "actions": SCREEN}, 1, 7),
        ({"player_id": PAUL, "role": "defender", "actions": SCREEN}, 0, 1),
        ({"player_id": REDICK, "role": "handler", "actions": ("hand_off",)}, 5, 9),
        ({"player_id": CURRY, "partner_id": GREEN, "shooter_id": BOGUT}, 0, 4),
        ({"player_id": CURRY, "role": "passer"}, 4, 0),  # the shot missed, so the scorer gave no assist
        ({"player_id": PAUL, "role": "passer", "results": ("turnover",)}, 7, 1),
        ({"player_id": PAUL, "role": "floor"}, 0, None),
        ({"actions": ("post_up",)}, 9, 0),
        ({"zones": ("corner",), "player_id": BARNES}, 4, 10),
        ({"zones": ("rim",)}, 0, 7),
        ({"openness": ("tight",)}, 9, 4),
        ({"shot_clock": (0, 4)}, 11, 8),
        ({"margin": (0, 0)}, 0, 1),
        ({"margin": (-99, -1), "team_id": LAC}, 1, 0),
        ({"on_defense": (CURRY, THOMPSON)}, 1, 0),
        ({"stretch": (20, 40)}, 1, 0),
        ({"possession_ids": (3, 5)}, 3, 4),
    ],
)
def test_filters_find_the_scripted_plays(scored, wanted, found, not_found):
    plays = plays_found(scored, **wanted)
    assert found in plays
    assert not_found not in plays


def test_a_player_is_not_found_by_an_action_that_was_another_mans(scored):
    assert 0 in plays_found(scored, player_id=BOGUT)
    assert 0 not in plays_found(scored, player_id=BOGUT, actions=SCREEN)
    assert 0 not in plays_found(scored, player_id=GREEN, role="handler", actions=SCREEN)


@given(
    st.sampled_from([CURRY, PAUL, GRIFFIN, GREEN]),
    st.lists(st.sampled_from(EVENTS), min_size=1, max_size=3).map(tuple),
    st.lists(st.sampled_from(COVERAGES), max_size=2).map(tuple),
)
def test_one_event_meets_player_action_and_coverage_and_a_link_finds_the_same(
    scored, player_id, actions, coverages
):
    snapshot, wanted = scored.snapshot(), Filter(player_id=player_id, actions=actions, coverages=coverages)
    first = {}
    for event in snapshot.events.itertuples():
        takes_part = player_id in (event.handler_id, event.screener_id)
        if takes_part and event.event in actions and event.coverage in (coverages or [event.coverage]):
            first.setdefault((event.game_id, event.possession_id), event.Index)
    found = find(snapshot, wanted)
    assert {(row.game_id, row.possession_id): row.event_row for row in found.itertuples()} == first
    assert len(found) == len(first)
    assert from_query(Filter, query_of(find_link(wanted))) == (wanted, [])


def test_a_hit_plays_from_just_before_its_event(scored):
    snapshot = scored.snapshot()
    found = find(snapshot, Filter(actions=("ball_screen", "drive", "transition")))
    assert set(found["game_id"]) == {FINE, COARSE, SUBSTITUTED}
    games = {game_id: scored.library.load(game_id) for game_id in set(found["game_id"])}
    for row, clock in list(zip(found.itertuples(), opening_clocks(found, snapshot.events), strict=True))[::3]:
        position = locate(*games[row.game_id], Moment(row.game_id, row.period, clock, playing=True))
        lead = position.clip.game_clock[position.row] - snapshot.events["game_clock"].iat[row.event_row]
        assert (position.clip.possession_id, position.problems) == (row.possession_id, [])
        assert -0.3 <= lead <= 2.3


def test_actions_are_found_before_a_game_is_scored(library, scored, model):
    wanted, season = Filter(player_id=CURRY, actions=SCREEN), Season(library, model.card.fingerprint)
    expected = find(scored.snapshot(), wanted).index.tolist()
    assert find(season.snapshot(), wanted).index.tolist() == expected
    assert find(season.snapshot(), Filter(zones=("rim",), second_chance=False, openness=("open",))).empty
    season.score(COARSE, model)
    assert find(season.snapshot(), wanted).index.tolist() == expected
    assert set(find(season.snapshot(), Filter(zones=("rim",), second_chance=False))["game_id"]) == {COARSE}
    with pytest.raises(InputError, match="snapshot"):
        find(season.snapshot().possessions, wanted)


def test_recent_games_go_by_date_and_by_team(scored):
    snapshot = replace(
        scored.snapshot(), dates={FINE: "2016-03-01", COARSE: "2016-01-01", SUBSTITUTED: "2016-02-01"}
    )
    assert recent_games(snapshot, Filter(team_id=GSW, recent=2)) == [SUBSTITUTED, FINE]
    assert recent_games(snapshot, Filter(team_id=1, recent=2)) == []
    assert set(find(snapshot, Filter(player_id=CURRY, recent=1))["game_id"]) == {FINE}


def test_a_second_chance_follows_the_teams_own_miss(scored):
    game, plays = scored.library.load(FINE)
    assert not circumstances(game, plays)["second_chance"].any()
    log = game.play_by_play
    basket = log.index[log["event_number"] == plays.possessions["event_number"].iat[2]][0]
    untracked_miss = log.loc[[basket]].assign(points=0, event_number=9999)
    log = pd.concat([log.loc[: basket - 1], untracked_miss, log.loc[basket:]], ignore_index=True)
    assert np.flatnonzero(
        circumstances(replace(game, play_by_play=log), plays)["second_chance"]
    ).tolist() == [2]


def test_similar_searches_only_what_the_filter_finds(scored):
    (game, plays), snapshot = scored.library.load(FINE), scored.snapshot()
    scene = scenes_at(game, plays, plays.possessions["end_frame"].to_numpy()[[9]]).scene(0)
    wanted = Filter(player_id=CURRY, actions=SCREEN)
    found = similar_possessions(scene, snapshot, among=matches(snapshot, wanted)[0])
    assert sorted(found.index) == find(snapshot, wanted).index.tolist()
    assert found["feet"].is_monotonic_increasing
    assert similar_possessions(scene, snapshot, among=matches(snapshot, Filter(periods=(5,)))[0]).empty


def test_the_notebook_takes_the_same_filters_by_name(scored):
    folder = scored.library.folder
    found = qball.find(
        game=FINE, player="curry", action="ball_screen", stretch=((1, 720), (1, "11:30")), library=folder
    )
    assert found[["player", "handler", "screener"]].to_numpy().tolist() == [
        ["Andrew Bogut", "Stephen Curry", "Draymond Green"]
    ]
    assert "Green screens for Curry" in found["story"].iat[0]
    with pytest.raises(InputError, match="“ice”: choose from over, under, switch, trap, drop, hedge"):
        qball.find(coverage="ice", library=folder)


def test_what_is_out_of_view_is_said_in_words():
    wanted = Filter(stretch=(720, 2940), margin=(-99, -10), shot_clock=(0, 7), on_floor=(1, 2), recent=5)
    assert described(wanted, {1: "Curry", 2: "Green"}.get, {}) == [
        "Q1 0:00 to OT 4:00",
        "last 5 games",
        "Curry, Green on the floor",
        "shot clock 7 to 0",
        "score −10 or worse",
    ]
