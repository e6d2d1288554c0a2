"""Possessions as analysts count them, and the points a hundred of them."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.analysis.rankings.efficiency import lineup_efficiency, team_efficiency
from qball.analysis.season.full_possessions import DEFENDERS, LINEUP, full_possessions
from qball.game import NOBODY
from qball.plays.label import label_game
from tests.plays.scripting import CENTRE, GUARD, WING, Script

HOME_ID, AWAY_ID = 100, 200
BENCH = 6
UNTRACKED = Script().hold(GUARD, 0.2).label(logged=False)


def tipped_off():
    return Script().hold(GUARD, 0.2)


def counted(script):
    """As if none of the script's log were tracked."""
    return full_possessions(script.game(), UNTRACKED)


def scoring(script):
    return counted(script)[["team_id", "points"]].to_numpy().tolist()


def shot(script, player, points):
    return script.log("shot", player, "jump_shot", value=2, points=points)


def test_an_offensive_rebound_continues_a_possession():
    script = Script().hold(GUARD).shoot(0).rebound(CENTRE).shoot(2, "layup")
    game = script.game()
    plays = label_game(game)
    assert len(plays.possessions) == 2
    assert full_possessions(game, plays)[["points", "possession_id"]].to_numpy().tolist() == [[2, 1]]


def test_an_and_one_and_a_flagrant_foul_continue_it_too():
    script = shot(tipped_off(), GUARD, 2).log("foul", 11, "shooting").free_throws(GUARD, 1)
    script.log("foul", GUARD, "flagrant").free_throws(11, 1, 1, detail="flagrant")
    assert scoring(shot(script, 12, 2)) == [[HOME_ID, 3], [AWAY_ID, 4]]


def test_a_technical_free_throw_counts_but_is_no_possession():
    script = (
        shot(tipped_off(), GUARD, 0).log("foul", WING, "technical").free_throws(11, 1, detail="technical")
    )
    script.log("rebound", CENTRE)
    shot(script, CENTRE, 2).log("turnover", 11, "lost_ball")
    assert scoring(script) == [[HOME_ID, 2], [AWAY_ID, 1]]


def test_a_new_period_starts_a_new_possession_even_if_it_is_not_tracked():
    script = shot(tipped_off(), GUARD, 0)
    script.period = 2
    rows = counted(shot(script, WING, 2))
    assert rows["points"].tolist() == [0, 2]
    assert rows.loc[1, "possession_id"] == NOBODY


def test_free_throws_belong_to_those_who_were_on_for_the_foul():
    script = tipped_off().log("foul", 11, "shooting").log("substitution", WING, other_player_id=BENCH)
    rows = counted(shot(script.free_throws(GUARD, 1, 1), 12, 0))
    assert rows.loc[0, LINEUP].tolist() == [1, 2, 3, 4, 5]
    assert rows.loc[1, DEFENDERS].tolist() == [1, 3, 4, 5, BENCH]


def test_the_tracking_says_who_was_on_where_the_log_omits_a_substitution():
    game = Script().hold(GUARD).shoot(3).log("foul", BENCH, "personal").game()
    game.tracking.player_ids[:, 0, 4] = 7
    assert full_possessions(game, label_game(game)).loc[0, LINEUP].tolist() == [1, 2, 3, 4, 7]


def test_a_change_between_periods_is_read_from_who_plays():
    script = shot(tipped_off(), GUARD, 2)
    script.period = 2
    for player in (BENCH, WING, 3, 4):
        shot(script, player, 0)
    script.log("foul", GUARD, "technical").log("substitution", CENTRE, other_player_id=GUARD)
    shot(shot(script, 11, 0), GUARD, 2)
    assert counted(script).loc[[1, 3], LINEUP].to_numpy().tolist() == [[2, 3, 4, 5, 6], [1, 2, 3, 4, 6]]


def test_a_five_that_the_log_cannot_tell_counts_for_its_team_alone():
    script = shot(shot(tipped_off(), GUARD, 2), 11, 0)
    script.period = 2
    rows = counted(shot(script, BENCH, 2))  # he came on for someone, but for whom?
    assert team_efficiency(rows).set_index("team_id").loc[HOME_ID, "possessions"] == 2
    assert lineup_efficiency(rows).set_index("team_id").loc[HOME_ID, "possessions"] == 1


@given(
    st.lists(
        st.tuples(
            st.sampled_from([1, 11]), st.sampled_from(["make", "miss", "lose", "regular", "technical"])
        ),
        max_size=15,
    )
)
def test_every_point_belongs_to_a_possession_of_its_team(events):
    script = shot(shot(tipped_off(), GUARD, 0), 11, 0)
    for player, event in events:
        if event in ("make", "miss"):
            shot(script, player, 2 * (event == "make"))
        elif event == "lose":
            script.log("turnover", player, "lost_ball")
        else:
            script.free_throws(player, 1, detail=event)
    assert counted(script).groupby("team_id")["points"].sum().tolist() == script.score


def test_points_a_hundred_are_as_counted_and_their_estimates_are_never_certain():
    home, away = [1, 2, 3, 4, 5], [11, 12, 13, 14, 15]
    rows = pd.DataFrame(
        [(HOME_ID, AWAY_ID, *home, *away, 2)] * 4 + [(AWAY_ID, HOME_ID, *away, *home, 1)] * 5,
        columns=["team_id", "defense_team_id", *LINEUP, *DEFENDERS, "points"],
    )
    for table in (team_efficiency(rows), lineup_efficiency(rows)):
        own = table.set_index("team_id").loc[HOME_ID]
        assert own[["points_for", "points_against", "net"]].tolist() == pytest.approx([200, 100, 100])
        assert own[["possessions", "defensive_possessions"]].tolist() == [4, 5]
        assert own["net_low"] < 0 < own["net_estimate"] < own["net_high"] < 30
