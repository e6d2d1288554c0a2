"""Recognition on plain arrays: a pick and roll under each coverage, and what must not matter."""

from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qball import court
from qball.game import NOBODY
from qball.plays.events import EVENTS, Finds, recognise

# Routes are rows of (seconds, x, y). The handler comes off a screen at 2.5 s, and the screener rolls.
HANDLER = [(0, 33, 17), (1.8, 33, 17), (2.5, 32, 25), (3.3, 29, 33), (5, 27, 37)]
SCREENER = [(0, 18, 27), (1.5, 28.5, 23), (3, 28.5, 23), (5, 10, 25)]
OTHERS = [(4, 2), (4, 48), (18, 3)]
_BEHIND = [(0, 29, 18), (1.8, 29.5, 18.5)]
OVER = [*_BEHIND, (2.3, 30.5, 21), (2.9, 30.5, 25.5), (3.6, 27, 31), (5, 24, 34)]
UNDER = [*_BEHIND, (2.3, 26.5, 21.5), (2.9, 25, 26), (3.6, 25, 31), (5, 23, 34)]
STAYS = [*_BEHIND, (2.3, 28, 21), (3, 26.5, 22.5), (5, 8, 25)]
DROPS = [(0, 14, 26), (1.5, 18, 25), (3.3, 17, 27), (5, 7, 25)]
_UP = [(0, 14, 26), (1.5, 26, 25), (2.4, 29, 27.5)]
HEDGES = [*_UP, (2.9, 28, 30), (3.5, 20, 27), (5, 7, 25)]
TAKES_THE_BALL = [*_UP, (3.3, 26, 34), (5, 24, 38)]


def possession(man=OVER, big=DROPS, step=0.04, handler=HANDLER, screener=SCREENER):
    seconds = np.arange(0, 5, step)

    def run(route):
        times, x, y = np.array(route, float).T
        return np.column_stack([np.interp(seconds, times, x), np.interp(seconds, times, y)])

    others = [run([(0, *spot)]) for spot in OTHERS]
    offense = np.stack([run(handler), run(screener), *others], axis=1)
    defense = np.stack(
        [run(man), run(big), *(0.75 * each + 0.25 * np.array(court.RIM) for each in others)], axis=1
    )
    return seconds, offense, defense, offense[:, 0], np.zeros(len(seconds), int)


def rows(finds, names=None):
    names = names or [field.name for field in fields(Finds)]
    return sorted(zip(*(getattr(finds, name).tolist() for name in names), strict=True))


def screens(found):
    return found.events[found.events.event == "ball_screen"]


DEFENSES = {
    ("over", "drop"): (OVER, DROPS),
    ("under", "drop"): (UNDER, DROPS),
    ("under", "hedge"): (UNDER, HEDGES),
    ("switch", ""): (STAYS, TAKES_THE_BALL),
    ("trap", ""): (OVER, TAKES_THE_BALL),
}
defenses = st.sampled_from(list(DEFENSES))


@settings(max_examples=60)
@given(coverage=defenses, step=st.floats(0.03, 0.52))
def test_each_coverage_is_named_at_any_frame_rate(coverage, step):
    found = recognise(*possession(*DEFENSES[coverage], step))
    names = [
        "player",
        "other",
        "defender",
        "other_defender",
        "coverage",
        "screener_coverage",
        "screener_move",
    ]
    assert rows(found.events, ["event", *names]) == [("ball_screen", 0, 1, 0, 1, *coverage, "roll")]
    assert found.seconds[0] == pytest.approx(2.4, abs=0.4)


@pytest.mark.parametrize("coverage", DEFENSES)
def test_matchups_change_at_a_switch_and_only_then(coverage):
    men = recognise(*possession(*DEFENSES[coverage])).defenders
    assert men[0].tolist() == [0, 1, 2, 3, 4]
    assert men[-1].tolist() == ([1, 0, 2, 3, 4] if coverage[0] == "switch" else [0, 1, 2, 3, 4])


def test_the_second_man_on_the_ball_is_the_helper():
    assert set(recognise(*possession(OVER, TAKES_THE_BALL)).helper) == {NOBODY, 1}
    assert set(recognise(*possession(OVER, DROPS)).helper) == {NOBODY}


def test_a_screener_who_steps_back_pops():
    found = recognise(*possession(screener=[*SCREENER[:3], (4.2, 29, 16)]))
    assert screens(found).screener_move.tolist() == ["pop"]


def test_a_screen_needs_a_screener_who_arrives_and_a_handler_who_moves():
    assert not len(screens(recognise(*possession(screener=[(0, 18, 27)]))))
    assert not len(screens(recognise(*possession(man=_BEHIND, handler=HANDLER[:1]))))


@settings(max_examples=25)
@given(coverage=defenses, attackers=st.permutations(range(5)), defenders=st.permutations(range(5)))
def test_the_order_of_players_does_not_matter(coverage, attackers, defenders):
    seconds, offense, defense, ball, handler = possession(*DEFENSES[coverage], 0.2)
    plain = recognise(seconds, offense, defense, ball, handler)
    found = recognise(
        seconds, offense[:, attackers], defense[:, defenders], ball, handler + attackers.index(0)
    )
    assert (np.take(defenders, found.defenders) == plain.defenders[:, attackers]).all()
    assert rows(found.events, ["frame", "coverage"]) == rows(plain.events, ["frame", "coverage"])
    assert np.take(attackers, found.events.other).tolist() == plain.events.other.tolist()


def wandering(seed, frames):
    """Ten men who wander near each other at a player's speeds, and a ball that changes hands."""
    random = np.random.default_rng(seed)
    pace = random.normal(0, 2.5, (frames // 3 + 1, 10, 2)).repeat(3, axis=0)[:frames]
    xy = random.uniform((8, 12), (30, 38), (10, 2)) + pace.cumsum(axis=0)
    handler = random.integers(NOBODY, 5, frames // 6 + 1).repeat(6)[:frames]
    return np.arange(frames) * 0.5, xy[:, :5], xy[:, 5:], xy[np.arange(frames), handler], handler


@settings(max_examples=40)
@given(seed=st.integers(0, 10_000), frames=st.integers(0, 40))
def test_any_movement_gives_one_man_each_and_events_within_the_frames(seed, frames):
    found = recognise(*wandering(seed, frames))
    events = found.events
    assert (np.sort(found.defenders, axis=1) == np.arange(5)).all()
    assert found.defenders.shape == (frames, 5)
    assert set(events.event) <= set(EVENTS)
    assert (
        np.diff([0 * events.frame, events.start_frame, events.frame, events.end_frame], axis=0) >= 0
    ).all()
    assert (events.end_frame < frames).all()
    assert (events.player != NOBODY).all()
    assert (events.player != events.other).all()
    assert ((events.coverage != "") == (events.event == "ball_screen")).all()


@settings(max_examples=25)
@given(seed=st.integers(0, 10_000))
def test_left_and_right_are_alike(seed):
    seconds, *spots, handler = wandering(seed, 30)
    plain = recognise(seconds, *spots, handler)
    mirrored = recognise(seconds, *(xy * (1, -1) + (0, court.WIDTH) for xy in spots), handler)
    assert rows(mirrored.events) == rows(plain.events)
    assert (mirrored.defenders == plain.defenders).all()


@settings(max_examples=25)
@given(seed=st.integers(0, 10_000), lengths=st.lists(st.integers(1, 25), min_size=2, max_size=4))
def test_possessions_laid_end_to_end_are_recognised_as_each_is_alone(seed, lengths):
    parts = [wandering(seed + index, frames) for index, frames in enumerate(lengths)]
    part = np.repeat(np.arange(len(lengths)), lengths)
    together = recognise(*map(np.concatenate, zip(*parts, strict=True)), part)
    names = ["event", "player", "other", "defender", "helper", "coverage", "screener_move"]
    for index, arrays in enumerate(parts):
        alone = recognise(*arrays)
        assert rows(together.events[part[together.events.frame] == index], names) == rows(alone.events, names)
        assert (together.defenders[part == index] == alone.defenders).all()


@pytest.mark.parametrize("giver_is_labelled", [True, False])
def test_a_hand_off_is_found_even_if_the_givers_touch_is_not_labelled(giver_is_labelled):
    seconds, offense, defense, _, _ = possession(step=0.25)
    carrier = np.where(seconds < 2.4, 1, 0)
    handler = np.where((carrier == 1) & (not giver_is_labelled), NOBODY, carrier)
    found = recognise(seconds, offense, defense, offense[np.arange(len(seconds)), carrier], handler)
    assert rows(found.events, ["event", "player", "other"]) == [("hand_off", 1, 0)]
    assert found.seconds[0] == pytest.approx(2.4, abs=0.25)


def test_a_pass_to_a_man_who_then_gets_a_screen_is_no_hand_off():
    seconds, offense, defense, _, _ = possession(step=0.25)
    handler = np.where(seconds < 0.4, 1, 0)
    found = recognise(seconds, offense, defense, offense[np.arange(len(seconds)), handler], handler)
    assert found.events.event.tolist() == ["ball_screen"]
