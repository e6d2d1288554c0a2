"""Which option is called best, and how each pass, shot and turnover is judged."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qball
from qball.analysis.decisions import words
from qball.analysis.replay import clip_of
from qball.demo import playbook, scripted_game
from qball.game import HOLD, NOBODY, SHOOT
from qball.library.store import Library
from qball.plays.choices import DECISION_SECONDS, find_choices
from qball.plays.label import label_game
from tests.analysis.scores import made_up_scores
from tests.files import sample_game


@pytest.fixture
def demo():
    return Library().load("demo")


@pytest.fixture
def pick_and_roll(demo):
    """It ends with a lob to Bogut, who dunks."""
    return clip_of(*demo, 0)


def best(*arguments, **settings):
    return made_up_scores(1, *arguments, **settings).answers([0])[0]["best"]


def test_best_needs_a_clear_lead_over_every_plausible_option():
    assert best([1, 1.3, 1, 1, 1, 1]) == "pass:1"
    assert best([1, 1.3, 1.25, 1, 1, 1]) is None
    assert best([1, 1.3, 1, 1, 1, 1], doubt=0.1) is None
    assert best([1, 1.3, 1.9, 1, 1, 1], [0.1, 0.39, 0.01, 0.2, 0.2, 0.1]) == "pass:1"
    assert best([1, 1.3, 1, 1, 1, 1], trusted=False) is None


def test_a_shot_is_best_only_after_its_allowance():
    assert best([1.3, 1, 1, 1, 1, 1]) == "shoot"
    assert best([1.3, 1, 1, 1, 1, 1], allowance=0.3) is None


def test_holding_is_never_best_with_no_time_to_hold_in():
    dribbling = [0.02, 0.01, 0.01, 0.01, 0.01, 0.94]
    assert best([0.6, 0.1, 0.1, 0.1, 0.1, 0.9], dribbling) == "hold"
    assert best([0.6, 0.1, 0.1, 0.1, 0.1, 0.9], dribbling, seconds_left=1.0) == "shoot"


six = st.lists(st.floats(0.001, 2), min_size=6, max_size=6)


@given(six, six, st.floats(0, 24), st.floats(0, 0.5))
def test_best_is_never_the_lowest_option(points, weights, seconds_left, allowance):
    probability = np.power(weights, 4) / np.power(weights, 4).sum()
    scores = made_up_scores(1, points, probability, allowance=allowance, seconds_left=seconds_left)
    assert scores.contenders.sum() >= 2
    assert not scores.best_is_clear[0] or points[scores.best_option[0]] > min(points) + 0.1


@pytest.mark.parametrize(
    ("points", "hold_probability", "doubt", "verdict"),
    [
        ([1.5, 1, 1, 1, 1, 1.2], 0.1, 0, "best"),
        ([1.25, 1, 1, 1, 1, 1.2], 0.1, 0, "too_close"),
        ([1.15, 1, 1, 1, 1, 1.2], 0.1, 0, "too_close"),
        ([0.9, 1, 1, 1, 1, 1.2], 0.1, 0.001, "costly"),
        ([0.9, 1, 1, 1, 1, 1.2], 0.1, 0.1, "too_close"),
        ([1.2, 1, 1, 1, 1, 1.9], 0.01, 0, "best"),  # what he never does is not held against him
    ],
)
def test_a_shot_is_costly_only_against_a_plausible_option_beyond_doubt(
    pick_and_roll, points, hold_probability, doubt, verdict
):
    probability = [0.2 - hold_probability, 0.2, 0.2, 0.2, 0.2, hold_probability]
    shot = pick_and_roll.decisions(made_up_scores(len(pick_and_roll.scenes), points, probability, doubt))[-1]
    assert (shot.taken, shot.judged.value, shot.verdict) == ("shoot", points[0], verdict)
    assert shot.best == ("hold" if verdict == "costly" else "shoot")


def test_a_shot_to_beat_the_clock_is_never_costly(pick_and_roll):
    scores = made_up_scores(len(pick_and_roll.scenes), [0.1, 0.7, 0.7, 0.7, 0.7, 0.2], seconds_left=2.0)
    assert pick_and_roll.decisions(scores)[-1].verdict == "too_close"


def judged_pass(clip, after, allowance=0.0):
    """The pass reads 1.0 and the passer's shot 1.3; from the catch on, every option is worth `after`."""
    scores = made_up_scores(len(clip.scenes), [1.3, 1, 1, 1, 1, 1], allowance=allowance)
    caught = clip.scored_rows > clip.releases[-2]
    scores.option_points[caught] = scores.released_points[caught] = after
    return clip.decisions(scores)[-2].judged


def test_a_pass_is_credited_with_what_it_led_to(pick_and_roll):
    nowhere, to_a_dunk = judged_pass(pick_and_roll, 0.8), judged_pass(pick_and_roll, 1.7)
    assert (nowhere.verdict, nowhere.best_other, nowhere.cost) == ("costly", "shoot", pytest.approx(0.3))
    assert (to_a_dunk.verdict, to_a_dunk.cost, to_a_dunk.made_advantage) == ("best", 0, True)
    assert to_a_dunk.advantage == pytest.approx(1.7 - 1.03)


def test_a_shot_that_he_refused_counts_for_less_than_it_reads(pick_and_roll):
    refused = judged_pass(pick_and_roll, 0.8, allowance=0.25)
    assert (refused.verdict, refused.best_other) == ("too_close", "shoot")
    assert (refused.allowance, refused.best_other_value) == pytest.approx((0.25, 1.05))


def test_a_turnover_costs_what_the_possession_was_worth_and_the_curve_falls(demo):
    game, plays = demo
    [possession_id] = np.flatnonzero(plays.possessions["ending"] == "turnover")
    clip = clip_of(game, plays, possession_id)
    scores = made_up_scores(len(clip.scenes), [1.1] * 6)
    lost = clip.decisions(scores)[-1].judged
    assert (lost.verdict, lost.turnover, lost.value_after) == ("costly", True, 0)
    assert (lost.cost, lost.player_id) == (pytest.approx(1.1), plays.possessions["player_id"][possession_id])
    assert "is lost" in words.describe_action(lost, words.name_lookup(game.players))
    assert clip.curve(scores.probability, scores.option_points)[-1] == 0


def test_a_turnover_with_no_pass_is_charged_to_the_man_who_lost_it(demo):
    game, plays = demo
    possessions = plays.possessions.copy()
    possessions.loc[0, ["ending", "player_id"]] = "turnover", 42
    actions = plays.actions.drop(plays.actions.index[plays.actions["possession_id"] == 0][-1])
    choices = find_choices(
        game, type(plays)(**vars(plays) | {"possessions": possessions, "actions": actions})
    )
    own = choices[choices.turnover & (choices.possession_id == 0)]
    assert (own.option.tolist(), own.player_id.tolist(), own.tracked.tolist()) == ([HOLD], [42], [False])


def test_nothing_is_judged_on_a_guess(demo):
    game, plays = demo
    unlogged = replace(game, play_by_play=None)
    guessed = label_game(unlogged)
    assert (guessed.possessions["ending"] == "turnover").any()
    assert not find_choices(unlogged, guessed).turnover.any()

    first, second = plays.actions[plays.actions["action"] == "pass"].iloc[:2].itertuples()
    actions, ball = plays.actions.copy(), game.tracking.ball.copy()
    actions.loc[first.Index, "completed"] = False  # knocked away, and still their ball
    ball[second.frame + 2, 1] = -3
    astray = find_choices(
        replace(game, tracking=replace(game.tracking, ball=ball)), replace(plays, actions=actions)
    )
    assert set(find_choices(game, plays).release_frame) - set(astray.release_frame) == {
        first.frame,
        second.frame,
    }


def test_a_model_with_no_skill_gives_no_verdicts(pick_and_roll):
    scores = made_up_scores(len(pick_and_roll.scenes), [0.5, 1, 1, 1, 1, 1.5], trusted=False)
    assert {(each.verdict, each.judged.cost) for each in pick_and_roll.decisions(scores)} == {(None, 0)}


@pytest.mark.parametrize("frame_seconds", [0.04, 0.52])
def test_a_choice_is_judged_a_moment_before_its_release_and_just_after_its_catch(frame_seconds):
    game = scripted_game(playbook(), frame_seconds=frame_seconds)
    plays = label_game(game)
    choices, time = find_choices(game, plays), game.tracking.time
    assert (plays.next_action[choices.frame] == choices.option).all()
    assert (plays.handler[choices.start_frame] == plays.handler[choices.release_frame]).all()
    leads = time[choices.release_frame] - time[choices.frame]
    assert (leads.min() >= 0, leads.max()) == (True, pytest.approx(max(DECISION_SECONDS, frame_seconds)))
    passes = choices[(choices.option != SHOOT) & ~choices.turnover]
    assert NOBODY not in passes.catch_frame
    assert (plays.handler[passes.catch_frame] != plays.handler[passes.frame]).all()
    assert (plays.handler[choices.frames] != NOBODY).all()


def test_the_export_has_names_beside_ids_and_the_same_columns_when_empty(tmp_path):
    empty = qball.export("decisions")
    Library().update("0029900003", lambda _: sample_game(8, 0.52, "0029900003"))
    qball.export("decisions", tmp_path / "decisions.csv")
    rows = pd.read_csv(tmp_path / "decisions.csv")
    assert (len(empty), list(empty)) == (0, list(rows))
    first = rows.iloc[0]
    assert (first["team"], first["player"], first["receiver"]) == ("GSW", "Stephen Curry", "Draymond Green")
    assert rows.loc[rows["action"] == "shoot", ["receiver_id", "receiver"]].isna().all(axis=None)
    assert set(rows["verdict"]) == {"best", "too_close", "costly"}
