"""A run replays, scores, saves and exports as a real possession does, and says that it is simulated."""

import json

import msgspec
import numpy as np
import pytest

import qball
from qball import court
from qball.analysis.runs import option_play, play_out
from qball.analysis.runs.words import spread
from qball.edited_scene import RunChoice
from qball.errors import InputError
from qball.game import NOBODY
from qball.league import SPRINT_SPEED
from qball.library.saved import SavedWork
from qball.library.store import Library
from qball.plays.ball import REACH_FEET
from qball.simulation.frames import FRAME_SECONDS
from qball.simulation.paths import SHOT, TURNOVER
from qball.simulation.physics import closest_approach
from qball.simulation.play import to_play

ODD_PLAYS = {
    "a shot at once": {"shot_at": 0},
    "an end in mid-pass": {"passes": [{"at": 0.9, "to": 3}], "seconds": 1},
    "touch passes": {"passes": [{"at": 0, "to": 1}, {"at": 0.2, "to": 2}], "shot_at": 0.5},
    "an instant": {"seconds": 0.01},
    "a held ball": {"hold_until": 20},
    "a loose ball": {"routes": {"ball": [[1, 45, 1, 1], [4, 46, -6, 1]], "offense:0": [[4, 30, 25]]}},
}


@pytest.fixture(scope="module")
def played(model, demo_clips):
    return play_out(model, option_play(demo_clips[0].scene(demo_clips[0].scored_rows[20])), 80)


def test_a_margin_is_given_only_where_it_shows(model, played, demo_clips):
    assert f"± {played.summary.margin:.2f};" in spread(played)
    scene = msgspec.to_builtins(demo_clips[0].scene(demo_clips[0].scored_rows[20]))
    assert "±" not in spread(play_out(model, to_play({"format": 1, "scene": scene, "shot_at": 0}), 20))


def test_a_clip_is_smooth_legal_and_true_to_its_run(model, played):
    runs, lost = played.runs, np.flatnonzero(played.runs.ending == TURNOVER)
    for number in [*range(5), *lost[:3]]:
        clip, run = played.clip(number), runs[[number]]
        spots, ball, held = court.spots_of(clip.xy), court.spots_of(clip.ball), clip.scored_rows
        np.testing.assert_allclose(clip.xy[0], run.xy[0, 0], atol=0.01)
        assert np.abs(clip.xy[held] - run.xy_at(clip.seconds[None, held])[0]).mean() < 0.3
        assert np.abs(np.diff(spots, axis=0)).max() <= SPRINT_SPEED * FRAME_SECONDS + 1e-3
        assert (
            np.percentile(np.abs(np.diff(spots, 2, axis=0)), 99) < 40 * FRAME_SECONDS**2
        )  # no kink at a beat
        assert closest_approach(spots[13:-1], spots[14:]).min() > 1.4 and court.feet_inside(spots).min() > 0
        assert np.abs(ball[held] - spots[held, clip.handler[held]]).max() < REACH_FEET
        assert np.abs(np.diff(ball)).max() < 80 * FRAME_SECONDS and clip.ball[:, 2].min() > 0
        assert len(clip.releases) == run.passes[0] + (run.ending[0] == SHOT)

        last = clip.decisions(model.score(clip.scenes))[-1]
        assert "Simulated" in clip.title and played.names[run.last_handler[0]] in clip.story
        if run.ending[0] == SHOT:
            assert last.taken == "shoot" and ball[-1] == pytest.approx(court.RIM_SPOT)
            assert f"{run.points[0]:.2f}" in clip.result.text
        else:
            assert last.judged.turnover and np.abs(spots[-1, 5:] - ball[-1]).min() < REACH_FEET
    assert len(lost)


@pytest.mark.parametrize("changes", ODD_PLAYS.values(), ids=ODD_PLAYS)
def test_an_odd_play_of_unnamed_players_still_replays(model, play, changes):
    played = play_out(model, to_play(play | changes), 2)
    clip = played.clip()
    assert np.isfinite(clip.ball).all() and np.isfinite(model.score(clip.scenes).expected_points).all()
    assert clip.handler[0] != NOBODY and played.names[:2] == ["O1", "O2"] and "Player" not in clip.story
    frame = played.scene("typical", clip.scored_rows[-1]).edited
    assert frame.game_clock is frame.offense[0].player_id is None


def test_each_option_is_what_he_does_first(model, play):
    scene = to_play(play).scene
    shoot, kick, hold = (
        play_out(model, option_play(scene, each), 12) for each in ("shoot", "pass:3", "hold")
    )
    assert set(shoot.summary.shots["slot"]) == {0} and not shoot.runs.passes.any()
    assert (kick.runs.holders[:, 1] == 3).all() and kick.runs.released[:, 0].max() < 1
    assert hold.runs[hold.runs.ending == SHOT].released[:, 0].min() >= 1
    with pytest.raises(InputError, match="himself"):
        option_play(scene, "pass:0")


def test_the_notebook_draws_exports_links_and_saves_runs(tmp_path):
    scene = qball.open_game("demo").possession(0).scene(1)
    runs = scene.play_out("Green", seed=2)
    assert runs.critic_points == pytest.approx(
        scene.options.set_index("description")["expected_points"]["Pass to Green"]
    )
    assert runs.finishes["share"].sum() == pytest.approx(1)
    assert (
        runs.shooters["runs"].sum() == len(runs.figure().data[1].x) == (runs.runs["ending"] == "shot").sum()
    )
    runs.to_file(tmp_path / "play.json")
    assert qball.simulate(tmp_path / "play.json", seed=2)["expected_points"] == round(runs.expected_points, 4)

    good = runs.run("good")
    assert set(good.frames["source"]) == {"simulated"} and "Simulated" in repr(good.scene(0.2))
    assert all(
        "Simulated" in json.dumps(each.to_dict()["layout"]) for each in (good.figure(), good.storyboard())
    )
    assert "view=play" in good.link() and good.link().endswith("seed=2&run=good")
    good.save("The good one")
    [saved] = SavedWork(Library().folder).scenes()
    assert saved.played == RunChoice(saved.played.first, None, 2, "good") and saved.played.first.startswith(
        "pass"
    )
    with pytest.raises(InputError, match="0 to 199"):
        runs.run(200)
