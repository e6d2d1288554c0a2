"""The ranked options, the edits, and the words."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qball
from qball.analysis.cases import presets
from qball.analysis.edits import ball_given, moved, steered, swapped, with_clocks
from qball.analysis.explanations import BALL, SHOT_CLOCK, Checks, Explanation, explain_scene
from qball.analysis.explanations.reasons import move, part_facts, part_labels, sentences, whereabouts
from qball.analysis.explanations.shooters import Shooters
from qball.analysis.options import advise, appraise
from qball.analysis.wording import ordinal
from qball.errors import InputError
from qball.figures.waterfall import LOWERS, RAISES, waterfall
from qball.scene import Scenes

NAMES = ["Thompson", "Curry", "Green", "Barnes", "Bogut", "Redick", "Paul", "Griffin", "Pierce", "Jordan"]


def explanation_of(parts, base=0.9, here=None, grades=(0,) * 5, held=False):
    """`here` is each part's effect in this scene alone. The ball's is who has it, unless `held`."""
    values, alone = (np.array([each.get(part, 0.0) for part in range(13)]) for each in (parts, here or parts))
    shooters = Shooters(np.array(grades), np.zeros(5, bool))
    checks = Checks(alone, alone[BALL] * (not held), alone[BALL] * held, shooters)
    return Explanation(base, base + values.sum(), values, checks)


def test_the_table_holds_what_score_gives_by_points_with_the_unlikely_last(model, replayed):
    appraisal, answer = appraise(model, replayed), qball.score(replayed)
    ranked = sorted(
        answer["options"], key=lambda option: (option["probability"] < 0.05, -option["expected_points"])
    )
    assert list(appraisal.options) == [option["option"] for option in ranked]
    for option, worth in zip(ranked, appraisal.options.values(), strict=True):
        assert (worth.probability, worth.points, worth.values["q_ball"]) == pytest.approx(
            (option["probability"], option["expected_points"], option["q_ball"])
        )
    assert appraisal.whole.points == pytest.approx(answer["expected_points"])
    by_type = sum(shot.probability * shot.points for shot in appraisal.shot_types)
    assert by_type == pytest.approx(appraisal.options["shoot"].points, abs=1e-4)


def test_an_open_shot_is_in_a_higher_percentile_than_a_contested_one(model, closeout):
    tight, away = (appraise(model, moved(closeout, 5, 5.2, y)).options["shoot"] for y in (46, 34))
    assert 0 <= tight.percentiles["expected_points"] < away.percentiles["expected_points"] - 10 <= 90


def test_too_close_means_within_the_critics_disagreement(model, closeout):
    appraisal = appraise(model, closeout)

    def worth(points, *resampled):
        return replace(
            appraisal.options["hold"],
            values={"expected_points": points},
            resampled_points=np.array(resampled),
        )

    steady = worth(1.0, 1.0, 1.0, 1.0)
    assert appraisal.too_close(steady, worth(1.2, 1.05, 1.2, 1.35))
    assert appraisal.too_close(steady, worth(1.05, 1.04, 1.05, 1.06))
    assert not appraisal.too_close(steady, worth(1.2, 1.19, 1.2, 1.21))
    shot = replace(worth(1.3, 1.3, 1.3, 1.3), option="shoot", allowance=0.3)
    assert appraisal.too_close(shot, steady)
    assert appraisal.too_close(steady, shot, first_taken=True)
    assert not appraisal.too_close(shot, steady, first_taken=True)


@pytest.mark.parametrize("name", presets())
def test_presets_are_scripted_but_like_real_play_and_get_a_plausible_suggestion(model, name):
    case = presets()[name]
    appraisal, advice = appraise(model, case.original), advise(model, case.original)
    assert case.scripted
    assert not appraisal.out_of_distribution
    assert appraisal.best.plausible
    assert advice.option == qball.score(case.original)["best"]
    assert advice.option == (appraisal.best.option if appraisal.best_is_clear else None)
    assert appraisal.best_besides(case.taken).option != case.taken
    assert np.hypot(*advice.velocities.T).max() < 30


def test_a_defense_on_the_wrong_baseline_is_far_from_real_play(model, closeout):
    for slot in range(5, 10):
        closeout = moved(closeout, slot, 90, 5 * slot)
    assert appraise(model, closeout).out_of_distribution


@given(slot=st.integers(0, 9), x=st.floats(0, 47), y=st.floats(0, 50))
def test_a_drag_shifts_his_path_and_the_ball_if_he_has_it_and_nothing_else(replayed, slot, x, y):
    before, after = Scenes.of([replayed]), Scenes.of([moved(replayed, slot, x, y)])
    shift = np.zeros((10, 2))
    shift[slot] = (x, y) - before.players[0, 0, slot]
    np.testing.assert_allclose(after.players, before.players + shift, atol=1e-3)
    np.testing.assert_allclose(after.ball, before.ball + np.r_[shift[replayed.handler], 0], atol=1e-3)


def test_giving_the_ball_is_a_fresh_catch(replayed):
    given_away = ball_given(replayed, 0)
    assert (given_away.handler, given_away.held_seconds, given_away.ball) == (0, 0, None)
    assert ball_given(replayed, replayed.handler) == replayed


def test_an_arrow_replaces_his_path_and_unknown_is_not_standing(replayed):
    running, unknown = (Scenes.of([steered(replayed, 6, each)]).players[0, :, 6] for each in ((10, 0), None))
    np.testing.assert_allclose(running[0] - running[1], (5.2, 0), atol=1e-4)
    assert np.isnan(unknown[1:]).all()


def test_swapping_in_someone_on_the_floor_trades_their_places(closeout):
    thompson, curry = (player.player_id for player in closeout.offense[:2])
    traded = swapped(closeout, 0, curry)
    assert [player.player_id for player in traded.offense[:2]] == [curry, thompson]
    assert traded.offense[0].x == closeout.offense[0].x
    average = swapped(swapped(closeout, 0, None), 1, 0)
    assert [player.player_id for player in average.offense[:2]] == [None, None]


def test_an_edit_that_no_file_could_hold_is_refused_by_field(closeout):
    with pytest.raises(InputError, match="shot_clock"):
        with_clocks(closeout, shot_clock=30)
    with pytest.raises(InputError, match="handler"):
        ball_given(closeout, 7)


def test_the_sentence_gives_the_value_then_the_largest_parts_with_their_facts(closeout):
    scene = with_clocks(closeout, shot_clock=2.5)
    said = sentences(explanation_of({0: 0.1, 5: 0.2, 6: 0.01, SHOT_CLOCK: -0.05}), scene, NAMES, "shoot")
    assert said == [
        "Shooting is worth 1.16 points here, 0.26 more than in a typical half-court set.",
        "It helps that Redick is closing out on Thompson but still 9 ft away (+0.20), "
        "and that Thompson is in the left corner (+0.10).",
        "It hurts that the shot clock is down to 2.5 s (−0.05).",
    ]


def test_a_difference_says_which_option_each_fact_favours(closeout):
    said = sentences(
        explanation_of({BALL: -0.2, 1: 0.03}, base=0, grades=(1, 1, 0, 0, 0)),
        closeout,
        NAMES,
        "pass:1",
        "shoot",
    )
    assert said == [
        "The pass to Curry is worth 0.17 points less than shooting.",
        "In favour of shooting: Thompson is a good shooter from there (−0.20).",
        "In favour of the pass to Curry: Curry, a good shooter from there, is on the left wing (+0.03).",
    ]


@pytest.mark.parametrize(
    ("details", "fact"),
    [
        ({"grades": (-1, 0, 0, 0, 0)}, "Thompson is a poor shooter from there"),
        ({"grades": (1, 0, 0, 0, 0)}, "it is Thompson who would shoot"),  # a good shooter is not called poor
        ({}, "it is Thompson who would shoot"),
        ({"grades": (-1, 0, 0, 0, 0), "held": True}, "Thompson has had the ball for 6 s"),
    ],
)
def test_the_balls_part_is_put_down_to_what_causes_it(closeout, details, fact):
    said = sentences(
        explanation_of({BALL: -0.2}, **details), with_clocks(closeout, held_seconds=6.2), NAMES, "shoot"
    )
    assert said[1] == f"It hurts that {fact} (−0.20)."


def test_a_centre_is_a_poor_shooter_from_the_corner_but_not_at_the_rim(model, closeout):
    def why(scene):
        return " ".join(
            sentences(explain_scene(model, scene).of("shoot"), scene, ["He", *NAMES[1:]], "shoot")
        )

    drummond, curry = (swapped(closeout, 0, player_id) for player_id in (203083, 201939))
    assert "He is a poor shooter from there" in why(drummond)
    assert "He is a good shooter from there" in why(curry)
    assert "poor shooter" not in why(moved(drummond, 0, 7, 25))


def test_a_part_is_not_cited_against_what_the_scene_itself_shows(closeout):
    against_itself = explanation_of({0: 0.2, SHOT_CLOCK: 0.05}, here={0: -0.1, SHOT_CLOCK: 0.05})
    assert "Thompson" not in " ".join(sentences(against_itself, closeout, NAMES, "shoot"))
    tight, far = (moved(steered(closeout, 5, None), 5, 5, y) for y in (46, 36))
    for scene, part in ((tight, 0.2), (far, -0.2)):  # as if pressure helped him, or room hurt
        assert "Redick" not in " ".join(sentences(explanation_of({5: part}), scene, NAMES, "shoot"))
        assert "Redick" in " ".join(sentences(explanation_of({5: -part}), scene, NAMES, "shoot"))


def test_the_passing_lane_is_a_reason_only_against_the_pass(closeout):
    scene = moved(closeout, 6, 15, 44.5)
    against, towards = (part_facts(explanation_of({6: part}), scene, NAMES, "pass:1")[6] for part in (-1, 1))
    assert against == "Paul is in the passing lane to Curry"
    assert towards == "Paul is 11 ft off Curry"


def test_places_moves_and_percentiles_in_words():
    assert [whereabouts(spot) for spot in (4 + 2j, 6 + 25j, 45.25 + 25j, 27 + 25j, 15 + 39j, -1 + 30j)] == [
        "in the right corner",
        "at the rim",
        "40 ft from the rim",
        "at the top of the key, 22 ft out",
        "in the left mid-range",
        "out of bounds",
    ]
    assert [move(30 + 25j, velocity) for velocity in (-12, 3j, 9, 0.2)] == [
        "go hard to the rim",
        "slide to his left",
        "pop out",
        "stay put",
    ]
    assert [ordinal(place) for place in (0, 2, 12.4, 23, 100)] == ["1st", "2nd", "12th", "23rd", "99th"]


def test_the_waterfall_runs_from_base_to_value_and_keeps_names_as_text(closeout):
    explanation, names = explanation_of({0: 0.1, 5: -0.3, BALL: 0.05}), ["<b>x", *NAMES[1:]]
    facts = part_facts(explanation, closeout, names, "shoot")
    figure = waterfall(explanation, part_labels(closeout, names), facts, ("Typical", "Here"))
    bars, labels = figure.data[1], figure.layout.yaxis.ticktext
    assert (bars.base[0], bars.base[-1] + bars.x[-1]) == pytest.approx((0.9, 0.75))
    assert bars.marker.color[:2] == (LOWERS, RAISES)
    assert labels[1:4] == ("Redick", "&lt;b&gt;x’s spot", "&lt;b&gt;x with the ball")
    assert {"Shot clock", "Game clock"} < set(labels)
    assert "<b>" not in "".join(bars.hovertext)
