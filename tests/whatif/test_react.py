import json
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import msgspec
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import qball
from qball import court
from qball.analysis.cases import from_query, presets, to_query
from qball.analysis.edits import ball_given, moved, spots_in, steered, ten_of, with_clocks
from qball.analysis.react import is_simulated, reacted_scenes, reaction, reactions, shown
from qball.edited_scene import EditedScene
from qball.league import SPRINT_SPEED
from qball.library.saved import SavedWork
from qball.matchups import defenders_of
from qball.scene import BEAT_SECONDS, Scenes, decode_scenes, encode_scenes

DRAGS = st.lists(st.tuples(st.integers(0, 4), st.floats(0, 94), st.floats(0, 50)), min_size=1, max_size=3)


def speeds(scene):
    return np.abs(np.diff(court.spots_of(Scenes.of([scene]).players[0]), axis=0)) / BEAT_SECONDS


def test_only_a_run_or_a_pass_draws_an_answer(model, closeout):
    for edited in (closeout, moved(closeout, 6, 20, 20), with_clocks(closeout, shot_clock=3)):
        case = EditedScene(closeout, edited, "Closeout", react=True)
        assert (shown(model, case), is_simulated(case)) == (edited, False)
    off = EditedScene(closeout, moved(closeout, 1, 20, 20), "Closeout")
    assert (shown(model, off), is_simulated(off)) == (off.edited, False)


@settings(max_examples=25)
@given(drags=DRAGS, scripted=st.booleans())
@example(drags=[(1, 94.0, 0.0)], scripted=False)
def test_any_drags_give_a_scene_that_players_could_have_run(model, closeout, replayed, drags, scripted):
    original = edited = closeout if scripted else replayed
    for drag in drags:
        edited = moved(edited, *drag)
    scene = reaction(model, original, edited) or edited
    assert decode_scenes(encode_scenes(scene)) == scene
    assert spots_in(scene)[:5] == pytest.approx(spots_in(edited)[:5], abs=2e-3)
    assert all(
        scene.offense[slot] == original.offense[slot] for slot in {*range(5)} - {drag[0] for drag in drags}
    )
    assert replace(scene, offense=original.offense, defense=original.defense, ball=original.ball) == original
    assert (court.feet_inside(spots_in(scene)[5:]) > -2e-3).all()
    runners = slice(5) if scripted else slice(10)  # a scripted defender's past is only his velocity
    assert not (speeds(scene) > np.maximum(speeds(original), SPRINT_SPEED) + 0.1)[:, runners].any()


@pytest.mark.parametrize("which", ["closeout", "replayed"])
def test_the_answer_grows_from_nothing_and_never_jumps(model, request, which):
    scene = request.getfixturevalue(which)
    before, slot = spots_in(scene), (scene.handler + 1) % 5
    spots = np.tile(before, (401, 1))
    spots[:, slot] += np.linspace(0, 20, 401) * np.exp(
        1j * np.angle(15 + 25j - before[slot])
    )  # over 3 more beats
    scenes = reacted_scenes(model, scene, scene, spots)
    np.testing.assert_allclose(scenes.players[0], Scenes.of([scene]).players[0], atol=1e-4)
    steps = np.abs(np.diff(scenes.spots[:, 5:], axis=0)).max(axis=1)
    is_clear = (
        np.abs(scenes.spots[1:, 5:] - spots[1:, slot, None]).min(axis=1) > 2.1
    )  # or he is stepped around
    assert steps[is_clear].max() < 0.4
    assert steps.sum() > 5


def test_a_cutter_is_followed_and_a_pass_draws_a_closeout(model):
    followed, closed = [], []
    for case in presets().values():
        scene, before = case.original, spots_in(case.original)
        for slot in {*range(5)} - {scene.handler}:
            if abs(before[slot] - court.RIM_SPOT) > 20:
                man, cut = defenders_of(before)[slot], (before[slot] + court.RIM_SPOT * 3) / 4
                edits = moved(scene, slot, cut.real, cut.imag), ball_given(scene, slot)
                cuts, passes = map(spots_in, reactions(model, [(scene, edited) for edited in edits]))
                followed.append(abs(cuts[man] - court.RIM_SPOT) < abs(before[man] - court.RIM_SPOT))
                closed.append(abs(passes[5:] - before[slot]).min() < abs(before[5:] - before[slot]).min())
    assert len(followed) > 10
    assert min(np.mean(followed), np.mean(closed)) >= 0.8


def test_a_man_who_moves_along_the_arc_takes_his_defender_with_him(model):
    pairs, matchups = [], []
    for case in presets().values():
        before = spots_in(case.original)
        for slot, out in enumerate(before[:5] - court.RIM_SPOT):
            if 20 < abs(out) < 30:
                spot = court.RIM_SPOT + out * np.exp(-0.55j if out.imag > 0 else 0.55j)  # about 13 ft
                pairs.append((case.original, moved(case.original, slot, spot.real, spot.imag)))
                matchups.append([slot, defenders_of(before)[slot]])
    versions = *zip(*pairs, strict=True), reactions(model, pairs)
    original, unanswered, answered = (
        np.mean([abs(np.diff(spots_in(scene)[two])) for scene, two in zip(scenes, matchups, strict=True)])
        for scenes in versions
    )
    assert answered < original + 1.5 < unanswered - 2


def test_what_is_set_by_hand_stays_and_picking_a_defender_up_changes_nothing(model, closeout):
    edited = moved(closeout, 1, 28, 24)
    answer = reaction(model, closeout, edited)
    held = reaction(model, closeout, moved(edited, 6, answer.defense[1].x, answer.defense[1].y))
    np.testing.assert_allclose(Scenes.of([held]).players, Scenes.of([answer]).players, atol=3e-3)

    by_hand = steered(moved(edited, 6, 10, 10), 1, (-6.0, 0.0))
    scene = reaction(model, closeout, by_hand)
    assert (spots_in(scene)[6], scene.offense[1]) == (pytest.approx(10 + 10j), by_hand.offense[1])
    assert spots_in(scene)[7:] == pytest.approx(spots_in(answer)[7:], abs=2e-3)


def test_a_handler_runs_with_the_ball_and_unknown_motion_stays_unknown(model, replayed):
    handler = replayed.offense[replayed.handler]
    scene = reaction(model, replayed, moved(replayed, replayed.handler, handler.x + 8, handler.y))
    assert (scene.ball.x, scene.ball.y) == pytest.approx((replayed.ball.x + 8, replayed.ball.y), abs=2e-3)
    assert scene.ball.path[-1] == pytest.approx(replayed.ball.path[-1], abs=2e-3)

    ten = [replace(player, path=None) for player in ten_of(replayed)]
    bare = replace(replayed, offense=ten[:5], defense=ten[5:], ball=None, shot_clock=None)
    scene = reaction(model, bare, moved(bare, 0, 10, 10))
    assert not any(player.path for player in ten_of(scene))
    assert np.abs(spots_in(scene) - spots_in(bare))[5:].max() > 2


def test_viewers_who_are_answered_together_get_what_each_would_alone(model, closeout, replayed):
    pairs = [
        (closeout, moved(closeout, 1, 8, 8)),
        (closeout, closeout),
        (replayed, moved(replayed, 0, 25, 20)),
    ]
    first, nothing, last = reactions(model, pairs)
    assert nothing is None
    for together, pair in ((first, pairs[0]), (last, pairs[2])):
        assert reaction(model, *pair) == reaction(model, *pair)
        assert spots_in(together) == pytest.approx(spots_in(reaction(model, *pair)), abs=5e-3)


@pytest.mark.parametrize("react", [False, True])
def test_links_and_saved_scenes_keep_the_switch_and_say_nothing_of_it_when_it_is_off(tmp_path, react):
    preset = presets()["closeout"]
    case = replace(preset, edited=moved(preset.original, 1, 28, 24), react=react)
    work = SavedWork(tmp_path)
    saved = work.save_scene(case)
    for each in (replace(preset, react=react), case, saved, replace(saved, react=not react)):
        assert from_query(to_query(each), work) == each
        assert ("react" in to_query(each)) == each.react
    assert from_query({"saved": str(saved.saved_id)}, work).react == react
    with closing(sqlite3.connect(work.path)) as database:
        assert ("react" in json.loads(database.execute("SELECT content FROM scenes").fetchone()[0])) == react


def test_a_notebook_reacts_as_the_page_does_and_says_that_it_is_simulated(model, closeout):
    plain = qball.open_scene("closeout").move("Curry", 28, 24)
    view = plain.react()
    assert view.scene == reaction(model, closeout, plain.scene)
    assert view.move("Green", 20, 30).scene == plain.move("Green", 20, 30).react().scene
    assert (view.react(False).scene, view.original.scene) == (plain.scene, closeout)
    assert view.expected_points == pytest.approx(
        qball.score(msgspec.to_builtins(view.scene))["expected_points"]
    )
    assert "react=1" in urlsplit(view.link()).query
    assert qball.open_scene(view.link()).scene == view.scene
    marks = ["Simulated" in each.figure().layout.title.subtitle.text for each in (plain, view)]
    assert marks == [False, True]
