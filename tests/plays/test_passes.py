import numpy as np
import pytest

from qball.game import AWAY, HOLD, NOBODY, SHOOT
from qball.plays.label import label_game
from tests.plays.scripting import CENTRE, CORNER, FORWARD, GUARD, WING, Script, endings, story


def swing():
    return Script().hold(GUARD, 4, dribbling=True).hold(GUARD, 0.4).throw(WING).throw(CORNER).shoot(3)


def test_passes_and_the_shot_are_timed_between_frames(coarse):
    script = swing()
    plays = script.label(coarse)
    assert story(plays) == [("pass", GUARD, WING), ("pass", WING, CORNER), ("jump_shot", CORNER)]
    assert plays.actions["time"].to_numpy() == pytest.approx(script.releases, abs=0.2)
    assert plays.actions[["x", "y"]].to_numpy().tolist() == [[32, 25], [24, 42], [4, 48]]


def test_next_action_is_the_release_within_a_second(coarse):
    script = swing()
    game = script.game(coarse)
    plays, time = label_game(game), game.tracking.time
    # The wing is the guard's first teammate, and the corner is the wing's second.
    for slot, (release, action) in enumerate(zip(script.releases, (1, 2, SHOOT), strict=True)):
        his = plays.handler == slot
        assert set(plays.next_action[his & (time > release - 0.8)]) == {action}
        assert set(plays.next_action[his & (time < release - 1.2)]) == {HOLD}


def test_a_ball_in_the_air_has_no_handler(coarse):
    script = swing()
    game = script.game(coarse)
    plays, time = label_game(game), game.tracking.time
    for release in script.releases:
        flying = (time > release + 0.15) & (time < release + 0.5)
        assert set(plays.handler[flying]) | set(plays.next_action[flying]) <= {NOBODY}


def test_a_dribble_does_not_reset_time_held(coarse):
    script = Script().hold(WING).throw(GUARD, hold=0.2)
    caught = script.time - 0.2
    game = script.hold(GUARD, 5.6, dribbling=True).hold(GUARD, 0.6).shoot(0).game(coarse)
    plays = label_game(game)
    his = np.flatnonzero(plays.handler == 0)
    assert (np.diff(his) == 1).all()
    assert plays.held_seconds[his] == pytest.approx(game.tracking.time[his] - caught, abs=0.25)


def test_time_held_does_not_depend_on_what_he_does_later(coarse):
    shoots = Script().hold(WING).throw(GUARD, 3).shoot(3).label(coarse)
    passes = Script().hold(WING).throw(GUARD, 6).throw(FORWARD).shoot(0).label(coarse)
    his = np.flatnonzero(shoots.handler == 0)
    assert (shoots.held_seconds[his] == passes.held_seconds[his]).all()


def test_a_pass_flying_by_a_teammate_is_one_pass(coarse):
    script = Script().stand(FORWARD, 17.0, 38.0).hold(GUARD).throw(CORNER).shoot(3)
    assert story(script.label(coarse)) == [("pass", GUARD, CORNER), ("jump_shot", CORNER)]


@pytest.mark.parametrize("wait", [2.0, 2.12, 2.24, 2.36])
def test_a_touch_pass_between_frames_is_found(coarse, wait):
    script = Script().stand(11, 15.0, 25.0).hold(FORWARD, wait).throw(GUARD, hold=0.16).throw(WING).shoot(3)
    assert story(script.label(coarse))[:2] == [("pass", FORWARD, GUARD), ("pass", GUARD, WING)]


def test_a_hand_off_is_a_pass(coarse):
    script = Script().stand(WING, 32.0, 28.0).hold(GUARD).throw(WING).shoot(3)
    assert story(script.label(coarse)) == [("pass", GUARD, WING), ("jump_shot", WING)]


def test_a_defender_reaching_in_does_not_take_the_ball(coarse):
    script = Script().hold(GUARD).stand(11, 30.8, 25.0).hold(GUARD, 0.6).stand(11, 27.0, 25.0).hold(GUARD)
    plays = script.shoot(3).label(coarse)
    assert set(plays.handler[: plays.actions["frame"].item()]) == {0}


def test_a_lob_is_a_pass_to_the_dunker(coarse):
    script = Script().hold(WING)
    script.fly(script.hands(CENTRE, 10.0), 1.1).holder = CENTRE
    plays = script.shoot(2, "dunk").label(coarse)
    assert story(plays) == [("pass", WING, CENTRE), ("dunk", CENTRE)]


def test_an_intercepted_pass_goes_to_its_likeliest_target(coarse):
    script = Script().stand(14, 22.0, 16.0).hold(GUARD).throw(14, hold=0.2)
    plays = script.log("turnover", GUARD, "bad_pass", other_player_id=14).hold(14, 4).label(coarse)
    assert story(plays)[:2] == [("pass", GUARD, FORWARD), ("turnover", GUARD)]
    assert not plays.actions["completed"][0]
    assert plays.next_action[plays.actions["frame"][0]] == 3


def test_a_strip_is_a_hold(coarse):
    script = Script().hold(GUARD).throw(11, hold=0.2).log("turnover", GUARD, "lost_ball", other_player_id=11)
    plays = script.hold(11, 4).label(coarse)
    assert story(plays)[0] == ("turnover", GUARD)
    assert set(plays.next_action[(plays.possession == 0) & (plays.handler != NOBODY)]) == {HOLD}


def test_an_inbound_pass_is_found_even_where_dead_time_is_not_tracked(coarse):
    script = Script().stand(FORWARD, 28.0, -1.0)
    script.live = False
    script.hold(FORWARD, 3).throw(GUARD, hold=0.2).live = True
    plays = script.hold(GUARD).shoot(3).label(coarse)
    assert story(plays) == [("pass", FORWARD, GUARD), ("jump_shot", GUARD)]
    assert plays.actions["on_ball"].tolist() == [not coarse, True]
    assert set(plays.next_action[plays.handler == 3]) <= {NOBODY}


def test_after_a_basket_the_possession_starts_with_the_inbound_pass(coarse):
    script = (
        Script().stand(14, -1.0, 20.0).hold(GUARD).shoot(3).throw(15, hold=1.2).throw(14, hold=3).throw(11)
    )
    plays = script.change_ends(AWAY).hold(11).shoot(0).label(coarse)
    assert story(plays) == [("jump_shot", GUARD), ("pass", 14, 11), ("jump_shot", 11)]
    assert endings(plays) == [("shot", GUARD, 3), ("shot", 11, 0)]


def test_half_court_needs_four_of_each_team_for_four_seconds(coarse):
    early = Script().stand(WING, 60.0, 42.0).stand(CORNER, 70.0, 48.0).hold(GUARD, 5)
    arrival = early.time
    game = early.stand(WING, 24.0, 42.0).hold(GUARD, 5).shoot(3).game(coarse)
    plays = label_game(game)
    held = plays.handler != NOBODY
    assert (plays.half_court[held] == (game.tracking.time[held] > arrival)).all()
    assert not Script().hold(GUARD, 1).shoot(3).label(coarse).half_court.any()
