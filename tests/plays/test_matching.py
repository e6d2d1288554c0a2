"""What real play-by-plays do."""

from dataclasses import replace

import numpy as np
import pytest

from qball.game import AWAY, HOME
from qball.plays.label import label_game
from tests.plays.scripting import CENTRE, FORWARD, GUARD, WING, Script, endings, story


def three_shots(**settings):
    script = Script(**settings).hold(GUARD, 8).shoot(0).rebound(CENTRE).throw(GUARD, 5).shoot(3)
    return script.change_ends(AWAY).hold(14, 8).shoot(2)


@pytest.mark.parametrize("lag", [-3.0, 0.0, 3.7, 6.0])
def test_a_late_or_early_scorekeeper_changes_no_release(coarse, lag):
    plays = three_shots(lag=lag).label(coarse)
    assert plays.actions.equals(three_shots().label(coarse).actions)
    assert endings(plays) == [("shot", GUARD, 0), ("shot", GUARD, 3), ("shot", 14, 2)]
    assert plays.report["play_by_play_lag_seconds"] == pytest.approx(lag, abs=0.9)


def test_a_scorekeeper_who_catches_up_under_one_clock_is_still_matched(coarse):
    script = three_shots()
    for row in script.rows:
        row["game_clock"] = script.rows[-1]["game_clock"]
    assert script.label(coarse).actions.equals(three_shots().label(coarse).actions)


def test_event_numbers_out_of_order_do_not_reorder_the_game(coarse):
    script = three_shots()
    for row in script.rows:
        row["event_number"] = 50 - row["event_number"]
    plays = script.label(coarse)
    assert plays.possessions["event_number"].tolist() == [49, 47, 46]
    assert plays.possessions["points"].tolist() == [0, 3, 2]


def test_a_miss_and_its_put_back_are_two_flights(coarse):
    script = Script().hold(CENTRE).shoot(0, "layup").rebound(CENTRE, hold=0.3).shoot(2, "layup")
    plays = script.label(coarse)
    assert endings(plays) == [("shot", CENTRE, 0), ("shot", CENTRE, 2)]
    assert plays.actions["time"].to_numpy() == pytest.approx(script.releases, abs=0.3)


def test_one_flight_is_never_two_shots(coarse):
    script = Script().hold(GUARD, 6).shoot(0).log("shot", GUARD, "jump_shot", value=3).rebound(15, hold=2.5)
    plays = script.label(coarse)
    assert story(plays) == [("jump_shot", GUARD)]
    assert plays.report["shots_unmatched"] == 1


def test_a_tip_in_is_found_wherever_its_rebound_is_logged(coarse):
    script = Script().hold(GUARD).shoot(0).log("rebound", CENTRE)
    script.fly(script.hands(CENTRE, 10.0), 0.5).holder = CENTRE
    script.shoot(2, "layup")
    assert story(script.label(coarse)) == [("jump_shot", GUARD), ("layup", CENTRE)]
    script.rows[1:] = script.rows[:0:-1]
    assert endings(script.label(coarse)) == [("shot", GUARD, 0), ("shot", CENTRE, 2)]


def test_a_blocked_shot_needs_no_flight(coarse):
    script = Script().hold(FORWARD).go_up().fly((16.0, 13.0, 10.0), 0.15)
    script.log("shot", FORWARD, "jump_shot", value=2, other_player_id=14).rebound(11)
    assert story(script.label(coarse)) == [("jump_shot", FORWARD)]


def test_a_change_of_possession_that_is_not_logged_comes_from_the_tracking(coarse):
    script = Script().hold(GUARD, 5).throw(11).change_ends(AWAY).hold(12).shoot(3)
    possessions = script.label(coarse).possessions
    assert possessions[["side", "ending"]].to_numpy().tolist() == [[HOME, "unknown"], [AWAY, "shot"]]
    assert possessions["points"].isna().tolist() == [True, False]


def test_a_shooter_who_is_not_in_the_tracked_lineup_is_left_unmatched_and_reported(coarse):
    script = Script().hold(GUARD, 5).throw(WING).shoot(3).hold(15, 1.5)
    script.rows[0]["player_id"] = 9
    plays = script.label(coarse)
    assert story(plays) == [("pass", GUARD, WING)]
    assert endings(plays)[0] == ("shot", 9, 3)
    assert plays.report["shots_unmatched"] == plays.report["shots_unmatched_off_lineup"] == 1


@pytest.mark.parametrize("far", [False, True])
def test_either_end_gives_the_same_spots_without_mirroring(coarse, far):
    script = Script(far=far).hold(WING).shoot(3).next_period(3, HOME, not far).hold(WING).shoot(3)
    plays = script.next_period(8, AWAY, not far).hold(12).shoot(0).label(coarse)
    assert plays.possessions["turn"].tolist() == [far, not far, not far]
    assert plays.possessions["period"].tolist() == [1, 3, 8]
    assert plays.actions[["x", "y"]].to_numpy().tolist() == [[24, 42]] * 3


@pytest.mark.parametrize("far", [False, True])
def test_with_no_shot_the_defenders_show_the_direction(coarse, far):
    assert Script(far=far).hold(GUARD).throw(WING).label(coarse).possessions["turn"].item() == far


def test_a_few_frames_of_wild_clock_lose_no_shot(coarse):
    game = three_shots().game(coarse)
    clock = game.tracking.game_clock.copy()
    clock[5:8] = np.float32(100)
    wild = label_game(replace(game, tracking=replace(game.tracking, game_clock=clock)))
    assert wild.actions.equals(label_game(game).actions)
