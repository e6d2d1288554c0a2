from dataclasses import replace

import numpy as np
import pytest

import qball
from qball.analysis import rotation_review
from qball.analysis.replay import clip_of
from qball.analysis.replay.ghosts import LEAST_SECONDS, ghosts_from, ghosts_of_each, start_row
from qball.analysis.replay.rotations import judged_rows, rotation_at
from qball.analysis.rotation_review import GameRotations, fair_moments
from qball.court import spots_of, turned, xy_of
from qball.demo import demo_game
from qball.errors import InputError
from qball.league import SPRINT_SPEED
from qball.models.bundle import load_model
from qball.paths import ASSETS
from qball.plays.label import label_game

PICK_AND_ROLL, POST_UP, FAST_BREAK = 0, 9, 8


@pytest.fixture(scope="module")
def model():
    return load_model(ASSETS / "model")


@pytest.fixture(scope="module")
def demo():
    game = demo_game()
    return game, label_game(game)


def with_defenders_at(demo, clip, spots):
    """The game, with the defense at (rows, 5) `spots` through that clip."""
    game, plays = demo
    xy = game.tracking.xy.copy()
    xy[clip.frames, 1 - clip.side] = turned(xy_of(spots), plays.possessions["turn"].iat[clip.possession_id])
    return replace(game, tracking=replace(game.tracking, xy=xy)), plays


def left_open(model, demo, feet=14.0):
    """The post-up, in which the defense does what is usual, but the shooter's man backs away from him."""
    clip = clip_of(*demo, POST_UP)
    ghosts = ghosts_from(model, clip, 0)
    row, spots = judged_rows(ghosts)[-1], ghosts.spots.copy()
    slot = np.abs(spots[row] - spots_of(clip.xy[row, clip.handler[row]])).argmin()
    spots[:, slot] += feet * np.clip(1 + (clip.seconds - clip.seconds[row]) / 2, 0, 1)
    return with_defenders_at(demo, clip, spots), clip.frames[row], clip.player_ids[row, 5 + slot]


def test_ghosts_leave_the_real_defenders_smoothly_and_are_the_same_every_time(model, demo):
    clip, start = clip_of(*demo, PICK_AND_ROLL), 40
    ghosts, real = ghosts_from(model, clip, start), spots_of(clip.xy[:, 5:])
    np.testing.assert_allclose(ghosts.spots[: start + 1], real[: start + 1], atol=1e-4)
    assert np.abs(ghosts.spots - real).max() > 3
    velocities = np.diff(ghosts.spots[start:], axis=0) / np.diff(clip.seconds[start:])[:, None]
    assert np.abs(velocities).max() < 1.2 * SPRINT_SPEED
    assert np.abs(np.diff(velocities, axis=0)).max() < 3  # ft/s from frame to frame: no corner on a beat
    shorter = ghosts_from(model, clip, start, until=120)
    np.testing.assert_allclose(shorter.sampled[:, :121], ghosts.sampled[:, :121], atol=1e-3)


def test_ghosts_know_nothing_of_where_the_real_defense_went(model, demo):
    clip, start = clip_of(*demo, PICK_AND_ROLL), 40
    real = spots_of(clip.xy[:, 5:])
    frozen = clip_of(
        *with_defenders_at(demo, clip, real[np.minimum(np.arange(len(real)), start)]), PICK_AND_ROLL
    )
    np.testing.assert_allclose(*(ghosts_from(model, each, start).spots for each in (clip, frozen)), atol=1e-3)


def test_after_a_cut_they_start_again_on_the_real_defenders(model, demo):
    clip = clip_of(*demo, PICK_AND_ROLL)
    cut = replace(clip, cut=np.isin(np.arange(len(clip.cut)), [0, 100]))
    ghosts = ghosts_from(model, cut, 0)
    apart = np.abs(ghosts.spots - spots_of(clip.xy[:, 5:])).max(axis=1)
    assert (apart[99] > 1, apart[100]) == (True, pytest.approx(0, abs=1e-4))
    assert np.isfinite(ghosts.usual_curve(model, judged_rows(ghosts))[clip.scored_rows]).all()


def test_ghosts_that_are_asked_for_at_the_end_start_early_enough_to_show_something(demo):
    clip = clip_of(*demo, PICK_AND_ROLL)
    assert (start_row(clip, 720), start_row(clip, float(clip.game_clock[30]))) == (0, 30)
    played = clip.seconds[clip.scored_rows[-1]] - clip.seconds[start_row(clip, 0)]
    assert played == pytest.approx(LEAST_SECONDS, abs=0.05)


def test_ghosts_played_together_are_those_played_alone(model, demo):
    clips = [clip_of(*demo, index) for index in (PICK_AND_ROLL, POST_UP, FAST_BREAK)]
    wanted = [(clip, len(clip.frames) - 70, len(clip.frames) - 1) for clip in clips[:2]]
    wanted += [(clips[0], 10, 79), (clips[2], 0, 30)]
    for each, together in zip(wanted, ghosts_of_each(model, wanted, lambda: None), strict=True):
        alone = ghosts_from(model, *each)
        np.testing.assert_allclose(together.spots, alone.spots, atol=1e-2)
        np.testing.assert_allclose(together.sampled, alone.sampled, atol=1e-2)


def test_a_man_who_leaves_the_shooter_is_named_with_the_figure_that_replay_shows(model, demo):
    (game, plays), frame, defender_id = left_open(model, demo)
    worst = GameRotations(game, plays, model).clear("worst", player_id=defender_id)
    [found] = worst[worst["possession_id"] == POST_UP].itertuples()
    assert (found.frame, found.team_id) == (frame, game.players[defender_id].team_id)
    assert found.description.startswith(game.players[defender_id].name.split()[-1])

    clip = clip_of(game, plays, POST_UP)
    ghosts, row = ghosts_from(model, clip, start_row(clip, found.ghosts_clock)), clip.row(frame)
    shown = rotation_at(model, ghosts, row)
    assert (shown.text, shown.saved) == (found.description, found.saved)
    assert ghosts.usual_curve(model, judged_rows(ghosts))[row] == pytest.approx(found.usual_points, abs=1e-3)
    assert model.score(clip.scenes).expected_points[-1] == pytest.approx(found.points, abs=1e-4)


def test_a_glitch_a_gap_a_fast_break_and_a_foul_on_purpose_are_never_judged(model, demo, monkeypatch):
    (game, plays), frame, _ = left_open(model, demo)
    frames, _ = fair_moments(game, plays, model)
    assert frame in frames
    assert FAST_BREAK not in plays.possession[frames]

    jumped, gap = (
        game.tracking.xy.copy(),
        game.tracking.stretch + (np.arange(len(game.tracking)) > frame - 30),
    )
    jumped[frame - 30 : frame + 1, :, 0, 1] += 20
    for fault in ({"xy": jumped}, {"stretch": gap}):
        assert (
            frame
            not in fair_moments(replace(game, tracking=replace(game.tracking, **fault)), plays, model)[0]
        )
    foul = plays.possessions["event_number"].iat[POST_UP]
    monkeypatch.setattr(rotation_review, "all_intentional_fouls", lambda *_: {foul})
    assert POST_UP not in plays.possession[fair_moments(game, plays, model)[0]]


def test_a_notebook_opens_a_rotation_with_its_ghosts():
    game = qball.open_game("demo")
    worst = game.rotations("worst")
    assert (worst["saved"] < 0).all()
    assert worst["saved"].is_monotonic_increasing
    first = worst.iloc[0]
    assert (game.rotations("worst", team=int(first.team_id))["team_id"] == first.team_id).all()
    ghosts = qball.open_possession(first).ghosts()
    assert (first.description, first.saved) in zip(
        *ghosts.rotations[["description", "saved"]].T.values, strict=True
    )
    assert qball.open_possession(ghosts.link()).ghosts().defenders.equals(ghosts.defenders)
    assert "simulated" in ghosts.figure().data[1].text[0]
    with pytest.raises(InputError, match="worst"):
        game.rotations("laziest")
