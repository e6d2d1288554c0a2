"""Which fouls are given on purpose."""

import numpy as np
import pytest

from qball.plays.intentional_fouls import all_intentional_fouls, intentional_fouls
from qball.plays.label import label_game
from tests.plays.scripting import CENTRE, GUARD, TEAMS, Script


def fouled(script, after=2.0, detail="personal", made=(1, 1), player=GUARD, **row):
    """The away team misses, and fouls `after` so many seconds."""
    script.log("shot", 11, "jump_shot", value=2).log("rebound", CENTRE)
    script.clock -= after
    return script.log("foul", 11, detail, **row).free_throws(player, *made)


def found(script):
    return len(intentional_fouls(script.game().play_by_play, TEAMS))


@pytest.mark.parametrize(
    ("period", "clock", "behind", "after", "detail", "is_intentional"),
    [
        (4, 20, 2, 2, "personal", True),
        (5, 20, 2, 14, "personal", True),  # the shot clock is off, however long it took them
        (4, 60, 8, 2, "personal", True),
        (4, 6, -3, 2, "personal", True),
        (4, 20, 2, 2, "shooting", False),
        (4, 60, 2, 2, "personal", False),  # a stop would do
        (4, 60, 8, 18, "personal", False),
        (4, 20, 0, 2, "personal", False),
        (4, 20, -1, 2, "personal", False),
        (4, 20, 25, 2, "personal", False),
        (2, 20, 2, 2, "personal", False),
    ],
)
def test_a_late_foul_is_for_the_clock_only_where_that_helps(
    period, clock, behind, after, detail, is_intentional
):
    script = Script(lag=0, period=period, clock=clock + after + 0.2).hold(GUARD, 0.2)
    script.score = [80 + behind, 80]
    assert found(fouled(script, after, detail)) == is_intentional


def test_the_scorers_mark_counts_and_spreads_to_the_same_poor_shooter():
    for made, count in (((0, 1), 2), ((1, 1), 1)):
        script = fouled(Script().hold(GUARD, 0.2), made=made, description="Jones Personal Take Foul")
        script.clock -= 20
        assert found(fouled(script, made=made)) == count


@pytest.mark.parametrize(("player", "rate", "count"), [(CENTRE, 0.45, 1), (CENTRE, 0.8, 0), (GUARD, 0.45, 0)])
def test_one_unmarked_foul_counts_away_from_the_ball_on_a_poor_shooter(player, rate, count):
    script = Script().log("rebound", GUARD).hold(GUARD, 4).whistle()
    game = script.log("foul", 15, "personal", other_player_id=player).free_throws(player, 0, 1).game()
    assert len(all_intentional_fouls(game, label_game(game), lambda ids: np.full(len(ids), rate))) == count
