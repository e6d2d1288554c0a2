"""A possession's frames, its value curve, and each choice against the best."""

from dataclasses import replace

import numpy as np
import pytest

from qball import court
from qball.analysis import replay
from qball.demo import playbook, scripted_game
from qball.errors import InputError
from qball.game import NOBODY, SHOOT
from qball.library.store import Library
from qball.plays.label import label_game
from qball.scores import Scores


@pytest.fixture
def demo():
    return Library().load("demo")


def made_up_scores(count, points, probability=(0.1, 0.2, 0.2, 0.2, 0.2, 0.1), doubt=0.0):
    points, probability = (np.tile(row, (count, 1)) for row in (points, probability))
    spread = doubt * np.array([-1, 0, 1])[:, None] * np.arange(6)
    unused = np.zeros((count, 4))
    return Scores(
        probability, points, points / 2, points / 4, points[:, 0], unused, unused, points[:, None] + spread
    )


def test_both_teams_attack_the_same_rim_and_the_replay_reaches_it(demo):
    game, plays = demo
    made = plays.possessions[plays.possessions["field_goal_points"] > 0]
    assert set(made["turn"]) == {False, True}
    for possession in made.itertuples():
        clip = replay.clip_of(game, plays, possession.possession_id)
        assert clip.frames[-1] > possession.end_frame
        assert court.rim_distance(clip.ball[clip.frames > possession.end_frame]).min() < 1
        assert {game.players[i].team_id for i in clip.player_ids[0, :5]} == {possession.team_id}
        assert clip.xy[clip.scored_rows] == pytest.approx(clip.scenes.players[:, 0], abs=0.006)
        assert (clip.handler[clip.frames > possession.end_frame] == NOBODY).all()


def test_dead_time_is_skipped(demo):
    game, plays = demo
    whole = replay.clip_of(game, plays, 0)
    possession = plays.possession.copy()
    possession[whole.frames[20:70]] = NOBODY
    clip = replay.clip_of(game, replace(plays, possession=possession), 0)
    assert np.flatnonzero(clip.cut).tolist() == [0, 20]
    assert clip.seconds[-1] == pytest.approx(whole.seconds[-1] - 51 * 0.04 + replay.CUT_SECONDS)


def test_the_curve_is_the_mean_of_the_options_and_in_flight_the_one_taken(demo):
    clip = replay.clip_of(*demo, 0)
    scores = made_up_scores(len(clip.scenes), [1.5, 1.1, 1.2, 1.3, 1.4, 0.5])
    curve = clip.curve(scores.probability, scores.option_points)
    assert curve[clip.scored_rows] == pytest.approx(scores.expected_points)
    assert curve[clip.releases + 1] == pytest.approx(scores.option_points[0, clip.taken[clip.releases]])
    assert clip.taken[clip.releases[-1]] == SHOOT
    assert curve[-1] == 1.5


@pytest.mark.parametrize(
    ("points", "hold_probability", "doubt", "verdict"),
    [
        ([1.5, 1, 1, 1, 1, 1.2], 0.1, 0, "best"),
        ([1.0, 1, 1, 1, 1, 1.2], 0.1, 0.001, "costly"),
        ([1.0, 1, 1, 1, 1, 1.2], 0.1, 0.1, "too_close"),
        ([1.1, 1, 1, 1, 1, 1.9], 0.01, 0, "best"),  # what he never does is not held against him
    ],
)
def test_a_shot_is_costly_only_against_a_plausible_option_beyond_doubt(
    demo, points, hold_probability, doubt, verdict
):
    clip = replay.clip_of(*demo, 0)
    probability = [0.2 - hold_probability, 0.2, 0.2, 0.2, 0.2, hold_probability]
    shot = clip.decisions(made_up_scores(len(clip.scenes), points, probability, doubt))[-1]
    assert (shot.taken, shot.taken_points, shot.verdict) == ("shoot", points[0], verdict)


@pytest.mark.parametrize("frame_seconds", [0.04, 0.52])
def test_a_choice_is_judged_a_moment_before_its_release_in_the_same_hands(frame_seconds):
    game = scripted_game(playbook(), frame_seconds=frame_seconds)
    plays = label_game(game)
    leads = []
    for possession_id in plays.possessions["possession_id"]:
        clip = replay.clip_of(game, plays, possession_id)
        assert list(map(clip.option_taken, clip.choices)) == list(map(clip.option_taken, clip.releases))
        assert (clip.handler[clip.choices] == clip.handler[clip.releases]).all()
        leads += (clip.seconds[clip.releases] - clip.seconds[clip.choices]).tolist()
    assert min(leads) >= 0
    assert max(leads) == pytest.approx(max(replay.DECISION_SECONDS, frame_seconds))


def test_every_replayed_frame_is_found_by_its_clock(demo):
    game, plays = demo
    for possession_id in plays.possessions["possession_id"]:
        for frame in replay.clip_of(game, plays, possession_id).frames[::17]:
            found = replay.frames_at_clock(game, plays, 1, float(game.tracking.game_clock[frame]))
            assert (possession_id, frame) in found
    assert replay.frames_at_clock(game, plays, 7, 100) == []


def test_a_possession_that_does_not_exist_is_refused(demo):
    with pytest.raises(InputError, match="no possession -1"):
        replay.clip_of(*demo, -1)
