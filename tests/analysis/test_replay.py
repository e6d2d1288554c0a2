"""A possession's frames, its value curve, and each choice against the best."""

from dataclasses import replace

import numpy as np
import pytest

from qball import court
from qball.analysis import replay
from qball.analysis.replay.footage import CUT_SECONDS
from qball.errors import InputError
from qball.game import NOBODY, SHOOT
from qball.library.store import Library
from tests.analysis.scores import made_up_scores


@pytest.fixture
def demo():
    return Library().load("demo")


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
    assert clip.seconds[-1] == pytest.approx(whole.seconds[-1] - 51 * 0.04 + CUT_SECONDS)


def test_the_curve_is_the_mean_of_the_options_and_moves_while_a_pass_flies(demo):
    clip = replay.clip_of(*demo, 0)
    scores = made_up_scores(len(clip.scenes), [1.0, 1.1, 1.1, 1.1, 1.1, 0.5])
    release = clip.releases[-2]
    caught = clip.scored_rows > release
    scores.option_points[caught] = 1.7
    curve = clip.curve(scores.probability, scores.option_points)
    assert curve[clip.scored_rows] == pytest.approx(scores.expected_points)
    flight = curve[release + 1 : clip.scored_rows[caught][0] + 1]
    assert flight == pytest.approx(np.linspace(1.1, 1.7, len(flight) + 1)[1:])
    assert clip.taken[clip.releases[-1]] == SHOOT
    assert curve[clip.releases[-1] :] == pytest.approx(1.7)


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
