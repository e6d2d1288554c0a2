"""A possession in a coach's words: what is told, what is left out, and that nothing false is said."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.analysis import telling
from qball.analysis.decisions import words
from qball.analysis.replay import clip_of
from qball.analysis.replay.guarding import guarding
from qball.analysis.replay.key_moments import key_moments
from qball.analysis.replay.narration import narrated
from qball.analysis.telling.facts import Event, Facts, Finish, Pass, events_of
from qball.game import NOBODY
from qball.library.store import Library
from qball.plays.events import COVERAGES, EVENTS
from tests.analysis.scores import made_up_scores

NAMES = ["", "Curry", "Green", "Bogut", "Barnes", "Thompson", "Paul", "Jordan"]
CURRY, GREEN, BOGUT, BARNES, THOMPSON, PAUL, JORDAN = range(1, 8)
RIM, ELBOW, CORNER, TOP = (6.0, 25.0), (19.0, 17.0), (3.0, 2.0), (30.0, 25.0)
PICK_AND_ROLL, DRIVE_AND_KICK, POST_UP = 0, 4, 9


def event(kind, time, handler, screener=0, **more):
    return Event(kind, time, time, time + 1, time, time + 1, handler, screener, PAUL, JORDAN, **more)


def thrown(time, passer, receiver, rim_feet=24.0, peak_feet=6.0):
    return Pass(time, time, time + 0.5, passer, receiver, rim_feet, peak_feet)


def shot(time, player, spot, made=True, detail="jump_shot", **more):
    return Finish("shot", time, time, player, spot, spot in (CORNER, TOP), made, detail, **more)


def story(finish, *happened, **more):
    events, passes = ([each for each in happened if isinstance(each, kind)] for kind in (Event, Pass))
    return telling.tell(Facts(finish, events, passes, **more), NAMES.__getitem__, "Clippers").story


@pytest.fixture(scope="module")
def demo():
    return Library().load("demo")


def test_a_trapped_pick_and_roll_is_told_without_its_swing_passes():
    told = story(
        shot(13, BOGUT, RIM, detail="dunk"),
        *(thrown(2, CURRY, BARNES), thrown(4, BARNES, CURRY)),
        event("ball_screen", 8, CURRY, GREEN, coverage="trap"),
        *(thrown(9, CURRY, GREEN), event("drive", 10, GREEN), thrown(12, GREEN, BOGUT, 9, peak_feet=12)),
    )
    assert told == "Green screens for Curry, Clippers trap; Green drives; lob to Bogut, who dunks"


def test_a_pass_is_not_put_in_the_hands_of_the_last_man_named():
    drive, kick = event("drive", 5, CURRY), thrown(6, CURRY, GREEN, rim_feet=8)
    assert story(shot(7, GREEN, TOP), drive, kick) == "Curry drives; kick-out to Green, who makes a three"
    swung = story(shot(8, BARNES, CORNER, made=False), drive, kick, thrown(7, GREEN, BARNES))
    assert swung == "Curry drives; Green finds Barnes, who misses a corner three"


def test_a_man_who_gave_it_up_did_not_drive_and_shoot():
    drive = event("drive", 5, CURRY)
    assert story(shot(6, CURRY, RIM, detail="layup"), drive) == "Curry drives and makes a layup"
    back = story(shot(9, CURRY, CORNER), drive, thrown(6, CURRY, GREEN), thrown(8, GREEN, CURRY))
    assert back == "Curry drives; Green finds Curry, who makes a corner three"


def test_the_scorer_names_the_passer_where_the_tracking_differs():
    told = story(shot(7, BARNES, ELBOW, other_player_id=GREEN), thrown(6, CURRY, BARNES))
    assert told == "Green finds Barnes, who makes a jumper"


def test_a_screener_rolls_only_if_he_finishes_inside():
    screen = event(
        "ball_screen", 5, CURRY, BOGUT, coverage="over", screener_coverage="drop", screener_move="roll"
    )
    inside, outside = (
        story(shot(7, BOGUT, spot, detail="layup"), screen, thrown(6, CURRY, BOGUT)) for spot in (RIM, TOP)
    )
    assert (
        inside == "Bogut screens for Curry, Jordan drops; Bogut rolls, takes Curry’s pass and makes a layup"
    )
    assert "rolls" not in outside


def test_a_screen_away_from_the_ball_is_told_only_if_it_got_him_the_ball():
    pin_down = event("off_ball_screen", 5, THOMPSON, BOGUT)
    used = story(shot(7, THOMPSON, TOP), pin_down, thrown(6, CURRY, THOMPSON))
    assert used == "Thompson comes off Bogut’s screen, takes Curry’s pass and makes a three"
    assert story(shot(7, CURRY, TOP), pin_down) == "Curry makes a three"
    swung = [thrown(6, CURRY, THOMPSON), thrown(7, THOMPSON, GREEN), thrown(9, GREEN, THOMPSON)]
    assert story(shot(10, THOMPSON, TOP), pin_down, *swung) == "Green finds Thompson, who makes a three"


def test_a_hand_off_runs_on_into_what_follows():
    given = (thrown(4, BOGUT, CURRY), event("hand_off", 5, CURRY, BOGUT))
    assert story(shot(6, CURRY, TOP), *given) == "Bogut hands off to Curry, who makes a three"
    screened = story(shot(8, CURRY, TOP), *given, event("ball_screen", 6, CURRY, BOGUT, coverage="under"))
    assert screened == "Bogut hands off to Curry and screens, Paul goes under; Curry makes a three"


def test_a_drive_that_starts_a_step_before_its_screen_is_told_after_it():
    rows = pd.DataFrame([vars(event("drive", 5, CURRY)), vars(event("ball_screen", 5, CURRY))])
    rows = rows.assign(time=[5.0, 5.3], player_id=CURRY, other_player_id=[0, GREEN])
    assert [each.event for each in events_of(rows, np.arange(9.0))] == ["ball_screen", "drive"]


@pytest.mark.parametrize(
    ("finish", "told"),
    [
        (shot(7, CURRY, TOP, made=None), "Curry shoots a three"),
        (shot(7, CURRY, RIM, made=None, detail="dunk"), "Curry shoots at the rim"),
        (shot(7, CURRY, RIM, made=False, other_player_id=JORDAN), "Curry is blocked by Jordan"),
        (replace(shot(7, CURRY, TOP), frame=NOBODY, spot=None), "Curry makes a three (not tracked)"),
        (Finish("turnover", 7, 7, CURRY, is_guess=True), "The ball changes hands"),
        (Finish("turnover", 7, 7, 0, detail="shot_clock"), "The shot clock runs out"),
        (Finish("foul", 7, 7, BOGUT, detail="intentional"), "Bogut is fouled on purpose"),
    ],
)
def test_a_finish_says_no_more_than_is_known(finish, told):
    assert story(finish) == told


attackers, seconds = st.integers(CURRY, THOMPSON), st.integers(0, 20)
happenings = st.builds(
    event, st.sampled_from(EVENTS), seconds, attackers, attackers, coverage=st.sampled_from(COVERAGES)
) | st.builds(thrown, seconds, attackers, attackers)


@given(st.lists(happenings, max_size=20), attackers, st.booleans())
def test_any_story_is_short_and_ends_in_its_shooter_and_result(happened, shooter, made):
    told = story(shot(21, shooter, TOP, made), *sorted(happened, key=lambda each: each.time))
    assert told.count(";") <= 3
    assert told.endswith(f"{'makes' if made else 'misses'} a three")
    assert NAMES[shooter] in told.split(";")[-1]


def test_a_kept_story_takes_the_names_of_the_day(demo):
    name = words.name_lookup(demo[0].players)
    kept = telling.stories(*demo, telling.unnamed)
    assert [telling.named(each, name) for each in kept] == telling.stories(*demo, name)
    assert "Curry" not in "".join(kept)
    assert r"<b>\1 drives" in telling.named(kept[DRIVE_AND_KICK], lambda _: r"<b>\1")


def test_the_story_gives_the_marks_and_the_captions(demo):
    clip = clip_of(*demo, DRIVE_AND_KICK)
    assert clip.story.endswith("Curry drives; kick-out to Barnes, who misses a corner three")
    told = ["Curry drives", "Curry kicks out to Barnes", "Barnes misses a corner three"]
    assert [mark.text for mark in clip.marks if mark.told][-3:] == told
    captions = [moment.caption for moment in key_moments(clip, np.ones(len(clip.frames)))]
    assert list(dict.fromkeys(caption for caption in captions if caption in told)) == told


@pytest.mark.parametrize(
    ("play", "option", "deed"),
    [
        (PICK_AND_ROLL, "Use screen", "Curry uses the screen"),
        (DRIVE_AND_KICK, "Drive", "Curry drives"),
        (POST_UP, "Post up", "Griffin posts up"),
    ],
)
def test_holding_is_named_for_what_he_is_doing(demo, play, option, deed):
    clip = clip_of(*demo, play)
    scores = made_up_scores(len(clip.scenes), [1.0] * 6)
    names = [numbers["hold"] for numbers in clip.numbers(scores).values()]
    assert {"Hold", option} <= set(names)
    name = words.name_lookup(clip.players)
    assert any(words.describe_action(each.judged, name).startswith(deed) for each in clip.decisions(scores))


@pytest.mark.parametrize("play", [PICK_AND_ROLL, DRIVE_AND_KICK, POST_UP])
def test_a_clip_with_no_game_is_told_the_same_but_for_its_result(demo, play):
    clip = clip_of(*demo, play)
    alone = narrated(replace(clip, story="", marks=[], doing=None, defenders=None, helper=None))
    assert alone.story.startswith(re.split("dunks|makes|misses", clip.story)[0] + "shoots")
    assert (alone.defenders == clip.defenders)[clip.scored_rows].mean() > 0.95


def test_a_switch_stands_out_for_a_moment_and_a_rotation_does_not(demo):
    clip = clip_of(*demo, POST_UP)
    row = int(clip.scored_rows[-60])
    men = np.tile(np.arange(5), (len(clip.frames), 1))
    men[row:] = [1, 0, 3, 4, 2]
    shown = guarding(replace(clip, defenders=men))
    assert shown.defenders[row].tolist() == [6, 5, 8, 9, 7]
    assert shown.switched[row].tolist() == [True, True, False, False, False]
    assert np.ptp(clip.seconds[shown.switched.any(axis=1)]) == pytest.approx(1.5, abs=0.05)
    assert (guarding(clip).defenders[-1] == NOBODY).all()
