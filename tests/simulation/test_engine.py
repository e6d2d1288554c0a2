"""Runs do what their play says, keep to the rules where it says nothing, and are valued by both."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qball
from qball import court
from qball.game import NOBODY
from qball.league import SPRINT_SPEED
from qball.scene import BEAT_SECONDS, Scenes
from qball.simulation.engine import best_estimate, simulate
from qball.simulation.hazards import step_probability
from qball.simulation.paths import OUT_OF_TIME, SHOT, TURNOVER, UNFINISHED
from qball.simulation.physics import BODY_FEET, closest_approach
from qball.simulation.play import PLAYER_ROUTES, to_play
from qball.simulation.summary import summarise

KICK_OUT = {"routes": {"offense:0": [[1.5, 14, 22]]}, "passes": [{"at": 1.5, "to": 3}], "shot_at": 2.9}


def run(model, play, runs=24, seed=0, **changes):
    return simulate(model, [to_play(play | changes)], runs, seed)[0]


def with_scene(play, **changes):
    return play | {"scene": play["scene"] | changes}


def recorded(clip, first, last, attackers=range(5), every=1):
    """The play whose routes are a clip's own."""
    rows = np.arange(first + every, last + 1, every)
    seconds = clip.seconds[rows] - clip.seconds[first]
    routes = {PLAYER_ROUTES[slot]: np.column_stack([seconds, clip.xy[rows, slot]]) for slot in attackers}
    return {
        "format": 1,
        "scene": clip.scene(first),
        "routes": routes | {"ball": np.c_[seconds, clip.ball[rows]]},
    }


@settings(max_examples=5)
@given(seed=st.integers(0, 2**32 - 1), coverage=st.sampled_from([None, "trap", "switch"]))
def test_free_play_keeps_to_the_rules(model, demo_clips, seed, coverage):
    clip = demo_clips[seed % len(demo_clips)]
    scene = clip.scene(clip.scored_rows[seed % len(clip.scored_rows)])
    runs = run(model, {"format": 1, "scene": scene, "coverage": coverage}, 12, seed)
    spots = court.spots_of(runs.xy)
    assert (court.feet_inside(spots[:, 1:]) > 0).all()
    assert np.abs(np.diff(spots, axis=1)).max() <= SPRINT_SPEED * BEAT_SECONDS + 1e-3
    room = np.minimum(closest_approach(spots[:, :-1], spots[:, :-1]), BODY_FEET)
    assert (closest_approach(spots[:, :-1], spots[:, 1:]) >= room - 0.01).all()
    assert (runs.ending != UNFINISHED).all() and (runs.end_seconds <= scene.shot_clock + 1e-3).all()
    assert ((runs.points > 0) == (runs.ending == SHOT)).all()

    seconds = np.linspace(0, runs.end_seconds, 600).T
    ball, handler = court.spots_of(runs.ball_at(seconds)), runs.handler_at(seconds)
    holders = np.take_along_axis(court.spots_of(runs.xy_at(seconds)), handler[..., None], axis=2)[..., 0]
    assert np.abs(ball - holders)[handler != NOBODY].max() < 0.01
    assert (np.abs(np.diff(ball)) <= 80 * np.diff(seconds) + 0.01).all()  # it flies, and never jumps
    assert (handler[:, -1] != NOBODY)[runs.ending == SHOT].all()


def test_a_given_play_is_run_as_given_but_its_pass_can_be_lost(model, play):
    runs = run(model, play | KICK_OUT, 200)
    shot, lost = runs[runs.ending == SHOT], runs[runs.ending == TURNOVER]
    assert (shot.last_handler == 3).all() and (shot.end_seconds == 2.9).all() and (shot.passes == 1).all()
    np.testing.assert_allclose(
        runs.xy[:, 1, 0], [[30 - 16 * 0.52 / 1.5, 25 - 3 * 0.52 / 1.5]] * 200, atol=1e-4
    )
    assert (runs.xy[:, 3:, 0] == (14, 22)).all()  # he waits at his route's end
    assert 0 < len(lost) < 50 and set(lost.lost_pass_to) <= {3, NOBODY} and not lost.points.any()
    assert runs.worth.mean() == pytest.approx(runs.points.mean(), abs=0.06)
    assert runs.worth.std() < runs.points.std()


def test_the_model_takes_over_only_after_what_is_given(model, play):
    runs = run(model, play, routes={"offense:3": [[1, 4, 6]]}, passes=[{"at": 2, "to": 1}], hold_until=4)
    kept = runs[runs.ending != TURNOVER]
    assert (kept.released[:, 0] == 2).all() and (kept.holders[:, 1] == 1).all()
    assert kept.released[:, 1].min() >= 4 and len(set(kept.last_handler)) > 1
    assert runs.xy[:, 7, 3].std(axis=0).max() == 0 < runs.xy[:, 9, 3].std(axis=0).min()


def test_a_shot_now_and_a_held_ball_are_worth_what_the_value_model_says(model, play):
    scores = model.score(Scenes.of([to_play(play).scene]))
    assert run(model, play, 2, shot_at=0).worth == pytest.approx([scores.released_points[0]] * 2, abs=1e-5)
    held = run(model, play, seconds=1.04, hold_until=1.04)
    held = held[held.ending == UNFINISHED]
    assert held.points == pytest.approx(model.score(held.scenes_at(1.04)).expected_points, abs=1e-5)


@pytest.mark.parametrize("clock", ["shot_clock", "game_clock"])
def test_the_clock_ends_a_play_and_a_free_handler_beats_it(model, play, clock):
    late = run(model, with_scene(play, **{clock: 2}) | KICK_OUT)
    assert not late.worth.any() and set(late.ending) <= {OUT_OF_TIME, TURNOVER}
    hurried = run(model, with_scene(play, **{clock: 1.2}), 60)
    assert (hurried.ending == SHOT).mean() > 0.6 and hurried.end_seconds.max() <= 1.2


def test_an_inbounder_waits_outside_with_the_clock_stopped_until_he_passes(model, play):
    play["scene"]["offense"][0] |= {"x": 28, "y": -2}
    runs = run(model, with_scene(play, shot_clock=3))
    assert (runs.passes >= 1).all() and runs.released[:, 0].max() < 5
    assert np.allclose(runs.xy_at(runs.released[:, :1])[:, 0, 0], (28, -2))
    assert (runs.scenes_at(runs.released[:, 0]).shot_clock == 3).all()
    with pytest.raises(qball.errors.InputError, match="out of bounds"):
        to_play(play | {"shot_at": 1})


def test_a_run_is_the_same_alone_among_more_and_beside_other_plays(model, play):
    alone, others = run(model, play | KICK_OUT, 4), [to_play(play | {"seconds": 1}), to_play(play | KICK_OUT)]
    for among in (run(model, play | KICK_OUT, 9)[:4], simulate(model, others, 4)[1]):
        np.testing.assert_allclose(among.xy, alone.xy, atol=0.01)
        np.testing.assert_allclose(among.worth, alone.worth, atol=1e-3)
    assert np.abs(run(model, play | KICK_OUT, 4, seed=1).xy - alone.xy).max() > 1


@pytest.mark.parametrize(("attackers", "every"), [(range(5), 1), (range(5), 13), ((), 13)])
def test_a_recorded_ball_stands_for_its_passes_and_its_shot(model, demo_clips, attackers, every):
    clip = demo_clips[1]
    play = to_play(recorded(clip, clip.scored_rows[0], len(clip.seconds) - 1, attackers, every))
    paths, start = best_estimate(model, [play]), clip.seconds[clip.scored_rows[0]]
    assert paths.ending[0] == SHOT and paths.touches[0] == len(clip.releases)
    assert paths.released[0] == pytest.approx(clip.seconds[clip.releases] - start, abs=0.5)
    assert paths.end_xy[0] == pytest.approx(
        clip.xy[clip.releases[-1], clip.handler[clip.releases[-1]]], abs=3
    )
    if attackers:
        assert paths.holders[0].tolist() == clip.handler[clip.releases].tolist()


def test_with_every_attacker_routed_the_defense_is_the_best_estimate(model, demo_clips):
    clip = demo_clips[0]
    play = recorded(clip, first := clip.scored_rows[0], first + 78) | {"seconds": 3.12}
    one, other = (qball.simulate(play, 2, seed) for seed in (0, 1))
    assert one["defense"] == other["defense"]
    np.testing.assert_allclose(one["offense"], clip.xy[first + 13 : first + 79 : 13, :5], atol=0.01)
    real = clip.xy[first + 78, 5:]
    assert np.abs(one["defense"][-1] - real).mean() < np.abs(clip.xy[first, 5:] - real).mean()
    del play["routes"]["ball"]  # the model then passes as it likes, but the attackers keep their routes
    assert qball.simulate(play, 2)["offense"] == one["offense"]


def test_a_summary_counts_every_run_and_orders_its_three(model, play):
    runs = run(model, play, 60)
    summary = summarise(runs)
    assert runs.points[summary.bad] <= runs.points[summary.typical] <= runs.points[summary.good]
    by_finish = summary.shots_by("slot", "zone")
    assert by_finish["share"].sum() == pytest.approx((runs.ending == SHOT).mean())
    typical = summary.table.loc[summary.typical]
    assert (
        by_finish.set_index(["slot", "zone"])["shots"][typical["slot"], typical["zone"]]
        == by_finish["shots"][0]
    )
    assert summary.low < summary.expected_points < summary.high


@given(st.lists(st.floats(1e-6, 1), min_size=6, max_size=6))
def test_a_step_holds_at_least_as_often_as_a_second(demo_clips, weights):
    second = np.array([weights]) / sum(weights)
    step = step_probability(second, demo_clips[0].scenes[[40]])
    assert step.sum() == pytest.approx(1) and step[0, 5] >= min(second[0, 5], 0.999)
    assert step[0, 1:5] / step[0, 1] == pytest.approx(second[0, 1:5] / second[0, 1])
