"""Matchups and events as a game's labels: the scripted plays, thinned tracking, and the tables."""

import numpy as np
import pytest

from benchmarks.labels import thinned
from qball.demo import playbook
from qball.game import AWAY, NOBODY
from qball.league import DEMO_GAME_ID
from qball.library.store import Library
from qball.plays.events.tables import switches
from qball.plays.label import label_game
from tests.plays.scripting import CENTRE, GUARD, WING, Script

# What each play is named for, in the words of `told`.
SCRIPTED = {
    "Pick and roll": ["ball_screen Curry Green trap roll"],
    "Pick and pop": ["ball_screen Paul Griffin over drop pop"],
    "Pin-down": ["off_ball_screen Thompson Bogut"],
    "Horns": ["off_ball_screen Jordan Paul", "cut Jordan Griffin"],
    "Drive and kick": ["drive Curry"],
    "Hand-off": ["hand_off Griffin Redick"],
    "Backdoor cut": ["cut Thompson Bogut"],
    "Turnover": ["ball_screen Paul Griffin trap roll"],
    "Fast break": ["transition Iguodala"],
    "Post-up": ["post_up Griffin"],
    "Swing to the corner": [],
    "Late-clock shot": ["isolation Crawford"],
    "Elevator doors": ["off_ball_screen Curry Bogut", "off_ball_screen Curry Green"],
    "Snake dribble": ["ball_screen Paul Jordan under drop roll"],
}
# What else happens in them, near enough to a rule's limit that it is found at some frame rates.
BESIDES = {
    "Hand-off": {"ball_screen Redick Griffin over drop roll"},
    "Pick and roll": {"cut Bogut Green"},
    "Pick and pop": {"drive Paul"},
    "Pin-down": {"off_ball_screen Barnes Green"},
}


@pytest.fixture(scope="module")
def demo():
    return Library().load(DEMO_GAME_ID)


def surname(game, player_id):
    return game.players[player_id].name.split()[-1] if player_id else ""


def told(game, plays):
    """Play's name -> its events in words."""
    words = {play.name: set() for play in playbook()}
    for row in plays.events.fillna(0).itertuples():
        names = (surname(game, row.player_id), surname(game, row.other_player_id))
        parts = (row.event, *names, row.coverage, row.screener_coverage, row.screener_move)
        words[playbook()[row.possession_id].name].add(" ".join(filter(None, parts)))
    return words


@pytest.mark.parametrize("offset", [None, 0, 4, 9], ids=lambda offset: f"0.52 s from frame {offset}")
def test_each_scripted_play_is_recognised_as_what_it_is(demo, offset):
    game, plays = demo
    found = told(game, plays if offset is None else label_game(thinned(game, offset)))
    assert {name: found[name] - BESIDES.get(name, set()) for name in SCRIPTED} == {
        name: set(events) for name, events in SCRIPTED.items()
    }


def test_each_scripted_play_begins_with_its_scripted_matchups(demo):
    game, plays = demo
    for play, row in zip(playbook(), plays.possessions.itertuples(), strict=True):
        frame = row.end_frame - round(play.ball[-1].at * 25) + 25  # a second after the script begins
        attackers, defenders = game.tracking.player_ids[frame, [row.side, 1 - row.side]]
        men = defenders[plays.defenders[frame]]
        found = {surname(game, each): surname(game, man) for each, man in zip(attackers, men, strict=True)}
        if not play.follows_on:  # off a steal, nobody has found his man yet
            assert found == {name: runner.guarded_by for name, runner in play.offense.items()}, play.name


def test_the_man_who_leaves_the_corner_is_the_drives_helper(demo):
    game, plays = demo
    drive = plays.events.query("possession_id == 4").iloc[0]
    assert (surname(game, drive.defender_id), surname(game, drive.helper_id)) == ("Paul", "Pierce")


def test_matchups_share_out_every_second_shot_and_point(demo):
    game, plays = demo
    inside = plays.possession != NOBODY
    assert ((plays.defenders != NOBODY) == inside[:, None]).all()
    totals = plays.matchups.groupby("possession_id").sum()
    seconds = np.bincount(plays.possession[inside & game.tracking.live]) * 0.04
    assert totals["seconds"].to_numpy() == pytest.approx(5 * seconds, abs=0.5)
    assert totals["points"].tolist() == plays.possessions["points"].tolist()
    assert totals["shots"].tolist() == (plays.possessions["ending"] == "shot").tolist()
    assert totals["turnovers"].tolist() == (plays.possessions["ending"] == "turnover").tolist()


def test_a_shot_counts_against_the_man_who_switched_onto_the_shooter(coarse):
    script = (
        Script().hold(GUARD, 4).stand(GUARD + 10, 19, 40).stand(WING + 10, 27, 25).hold(GUARD, 3).shoot(3)
    )
    game = script.game(coarse)
    plays = label_game(game)
    rows = plays.matchups[plays.matchups["player_id"] == GUARD]
    assert rows[["defender_id", "shots", "shots_made", "points"]].to_numpy().tolist() == [
        [11, 0, 0, 0],
        [12, 1, 1, 3],
    ]
    assert rows["seconds"].to_numpy() == pytest.approx([4, 3.3], abs=0.6)
    assert switches(game, plays)[["player_id", "from_id", "to_id"]].to_numpy().tolist() == [
        [1, 11, 12],
        [2, 12, 11],
    ]


@pytest.mark.parametrize(("description", "points"), [("Personal foul", 2), ("Personal take foul", 0)])
def test_free_throws_count_against_his_man_unless_the_foul_was_given_on_purpose(description, points):
    script = Script().hold(CENTRE, 4).whistle()
    script.log("foul", CENTRE + 10 * AWAY, "personal", other_player_id=CENTRE, description=description)
    plays = script.free_throws(CENTRE, 1, 1).label()
    assert (plays.possessions["points"].sum(), plays.matchups["points"].sum()) == (2, points)
