"""Strokes become routes that people could run, timed as a coach means them."""

import json
import os
import shutil
import subprocess
from itertools import pairwise

import msgspec
import numpy as np
import pytest
from hypothesis import assume, given
from msgspec.structs import replace

from benchmarks.coverages import drawn_screens
from dashboard.components.mounting import WEB
from dashboard.draw.payloads import cast
from qball import court
from qball.analysis.drawing import words
from qball.analysis.drawing.moves import moves_of
from qball.analysis.drawing.reads import ball_screen, reads
from qball.analysis.drawing.routes import play_of, timed, too_long, violation
from qball.analysis.edits import steered, with_clocks
from qball.drawing import Stroke
from qball.errors import InputError
from qball.league import SPRINT_SPEED
from qball.simulation.flight import pass_seconds
from qball.simulation.play import PLAYER_ROUTES, to_play
from tests.draw.plays import (
    BACK_SCREEN,
    BOGUT,
    CURRY,
    DRIVE,
    FLARE,
    GREEN,
    HAMMER,
    NAMES,
    OFF_THE_PICK,
    PICK,
    PICK_AND_ROLL,
    ROLL,
    THOMPSON,
    drawn,
    scribbles,
)

TICK = 0.02


def paths(play):
    seconds = np.arange(0, play.given_seconds, TICK)
    return np.column_stack([court.spots_of(play.along(name, seconds)) for name in PLAYER_ROUTES[:5]])


def speeds(five):
    return np.abs(np.gradient(five, TICK, axis=0))


@pytest.mark.parametrize(
    "steps",
    [
        [[PICK, OFF_THE_PICK, ROLL]],
        [[OFF_THE_PICK, PICK, ROLL]],
        [[PICK, Stroke("run", CURRY, [(33, 20), (20, 5), (4, 10)]), ROLL, Stroke("pass", BOGUT)]],
        [[PICK], [OFF_THE_PICK, ROLL]],
        [[PICK, OFF_THE_PICK], [ROLL]],
    ],
)
def test_a_screener_is_set_before_his_man_comes_by_and_rolls_just_after(steps):
    five = paths(play_of(drawn("spread", *steps, shot=False)))
    spot = complex(*PICK.path[0])
    passing = np.abs(five[:, CURRY] - spot).argmin()
    assert np.abs(five[passing - 10 : passing, BOGUT] - spot).max() < 1
    assert speeds(five)[passing - 10 : passing, BOGUT].max() < 2.5
    assert abs(five[passing + round(1 / TICK), BOGUT] - spot) > 5


@pytest.mark.parametrize("own_step", [False, True])
def test_the_hammer_pass_meets_the_cutter_as_he_gets_to_the_corner(own_step):
    runs, thrown = [DRIVE, BACK_SCREEN, FLARE], [Stroke("pass", THOMPSON)]
    play = play_of(drawn("four_out", *([runs, thrown] if own_step else [runs + thrown])))
    five, corner = paths(play), complex(*FLARE.path[-1])
    release = play.passes[0].at
    catch = release + pass_seconds(abs(five[round(release / TICK), CURRY] - corner))
    assert abs(five[round(release / TICK), THOMPSON] - corner) > 8
    assert abs(five[round(catch / TICK), THOMPSON] - corner) < 1.5
    assert 0.5 < play.shot_at - catch < 1


def test_a_roller_catches_on_the_move_and_finishes_in_stride():
    play, times = play_of(PICK_AND_ROLL), timed(PICK_AND_ROLL)
    five = paths(play)
    assert speeds(five)[round(times.end(times.passes[0]) / TICK), BOGUT] > 10
    assert abs(five[round(play.shot_at / TICK), BOGUT] - complex(*ROLL.path[0])) < 1.5


def test_a_pass_to_a_screener_who_stays_near_waits_until_the_handler_has_come_off_him():
    for drawing in drawn_screens(10, seed=0):
        if drawing.title == "pop":
            times = timed(drawing)
            [use], [thrown] = times.uses, times.passes
            assert times.starts[thrown] >= min(times.passing(use) + 1.19, times.end(use.run) - 0.01)


def test_a_step_waits_for_the_one_before_and_whoever_has_no_stroke_stays():
    drawing = drawn("four_out", [DRIVE], [FLARE], shot=False)
    times, five = timed(drawing), paths(play_of(drawing))
    drive, flare = times.moves
    assert times.starts[flare] == pytest.approx(times.end(drive))
    assert np.abs(five[:, GREEN] - five[0, GREEN]).max() < 0.02


def test_a_cut_drawn_through_a_teammate_goes_round_him():
    five = paths(play_of(drawn("horns", [Stroke("run", GREEN, [(20, 5)])], shot=False)))
    assert np.abs(five[:, GREEN] - five[:, BOGUT]).min() > 2
    assert abs(five[-1, GREEN] - (20 + 5j)) < 1.5


def test_a_man_who_is_running_at_the_start_does_not_stop_dead():
    drawing = replace(HAMMER, scene=steered(HAMMER.scene, GREEN, (0.0, 15.0)))
    five = paths(play_of(drawing))
    assert (five[round(0.26 / TICK), GREEN] - five[0, GREEN]).imag > 2


@given(scribbles)
def test_any_scribble_is_a_valid_play_that_people_could_run(drawing):
    times = timed(drawing)
    assume(times.moves and not too_long(times))
    play = to_play(play_of(drawing))
    five = paths(play)
    assert speeds(five).max() <= SPRINT_SPEED
    assert (court.feet_inside(five) >= np.minimum(court.feet_inside(five[0]), 0) - 0.01).all()
    assert [each.to for each in play.passes] == [move.receiver for move in times.passes]
    for slot in range(5):
        own = [move for move in times.moves if move.player == slot and move.is_on_foot]
        assert all(times.starts[b] >= times.end(a) - 1e-6 for a, b in pairwise(own))
    if use := ball_screen(times):
        for read in reads(play, times, use):
            to_play(read.play)


def test_two_men_who_screen_for_each_other_do_not_wait_for_ever():
    first = [Stroke("run", GREEN, [(20, 26), (10, 26)]), Stroke("screen", GREEN, [(18, 20)])]
    second = [Stroke("run", BOGUT, [(20, 23), (28, 23)]), Stroke("screen", BOGUT, [(20, 29)])]
    assert 0 < timed(drawn("horns", first + second, shot=False)).seconds < 10


def test_the_rules_of_the_game_stop_a_play_by_name():
    def broken(drawing):
        return violation(drawing.scene, timed(drawing))

    laps = [Stroke("run", CURRY, [(45, 2), (3, 48)])]
    assert not broken(HAMMER)
    assert "shot clock has 3" in broken(replace(HAMMER, scene=with_clocks(HAMMER.scene, shot_clock=3.0)))
    assert "game clock has 2" in broken(replace(HAMMER, scene=with_clocks(HAMMER.scene, game_clock=2.0)))
    assert "back over half court" in broken(drawn("horns", [Stroke("run", CURRY, [(55, 25)])]))
    assert "inbounder’s pass" in broken(drawn("sideline", laps))
    assert "has five" in broken(drawn("sideline", laps, [Stroke("pass", CURRY)]))
    with pytest.raises(InputError, match="the limit is 28"):
        play_of(drawn("horns", *[laps] * 4))


def test_no_clock_runs_before_an_inbound_is_caught():
    drawing = drawn("sideline", [Stroke("run", CURRY, [(30, 33)]), Stroke("pass", CURRY)])
    assert timed(drawing).seconds > 2
    assert not violation(with_clocks(drawing.scene, game_clock=1.0), timed(drawing))


def test_likely_slips_are_pointed_out():
    long_two = Stroke("run", THOMPSON, [(3, 3.5)])
    drawing = drawn("four_out", [Stroke("screen", GREEN, [(40, 40)]), long_two, Stroke("hand_off", THOMPSON)])
    unused, far, short = words.notes(drawing, timed(drawing), NAMES)
    assert "Green’s screen" in unused and "so it is a pass" in far and "long two" in short
    assert words.notes(HAMMER, timed(HAMMER), NAMES) == []


# Appended to moves.js.
DRIVER = """
import { readFileSync } from "node:fs";
const answers = JSON.parse(readFileSync(0, "utf8")).map(({ drawing, geometry, people }) =>
  layOut(drawing, geometry).moves.map((move) => [describe(move, people), move.line]),
);
console.log(JSON.stringify(answers));
"""


def test_the_board_and_python_read_strokes_alike():
    if not (node := shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no node on PATH")
    drawings = []
    given(scribbles)(lambda drawing: drawings.append(drawing))()
    program = (WEB / "draw" / "moves.js").read_text("utf-8") + DRIVER
    sent = msgspec.json.encode(list(map(cast, drawings)))
    printed = subprocess.check_output([node, "--input-type=module", "--eval", program], input=sent)
    assert json.loads(printed) == [
        [[words.describe(move, NAMES), court.xy_of(move.line).tolist()] for move in moves_of(drawing)]
        for drawing in drawings
    ]
