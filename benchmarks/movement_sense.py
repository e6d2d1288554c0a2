"""Basketball sense in motion: whether the defense answers drawn routes as any coach expects."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.sense import CURRY, RIM, Family, towards
from qball import court
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.models.movement import COVERAGES, REACH_FEET
from qball.plays.events import recognise
from qball.scene import BEAT_SECONDS
from qball.simulation.engine import best_estimate, simulate
from qball.simulation.flight import pass_seconds
from qball.simulation.play import FORMAT, PLAYER_ROUTES, Pass, Play
from qball.training.drill_scenes import drawn_route
from qball.training.movement_data import coverage_names

BOGUT = 101106
MOTIONS = ("unknown", "standing")
BEATS = 9
SCREEN_BEAT = 3  # the handler starts off the screen after this many beats
_SHARP_FEET = 4.9  # from one step to the next: at real screens, one change in a hundred is more
SECONDS = np.arange(BEATS + 1) * BEAT_SECONDS
Rule = Callable[[Model, Family], np.ndarray]


def standing(spots: np.ndarray) -> np.ndarray:
    """(count, BEATS + 1, 5) routes on which no attacker moves."""
    return np.repeat(spots[:, None, :5], BEATS + 1, axis=1)


def running(corners: list[np.ndarray], start: float, speed: np.ndarray) -> np.ndarray:
    """(count, BEATS + 1) a route through `corners` that sets off after `start` seconds."""
    later = court.spots_of(drawn_route(corners, np.full(len(speed), start), speed))
    return np.column_stack([corners[0], later[:, :BEATS]])


def played(
    model: Model,
    family: Family,
    spots: np.ndarray,
    routes: np.ndarray,
    sampled: bool = False,
    ids: np.ndarray | None = None,
    **more: Any,
) -> np.ndarray:
    """(count, BEATS + 1, 10) everyone's spots, from the scene on. `more` is further fields of each play."""
    scenes = replace(family.scenes(spots), player_ids=family.ids if ids is None else ids)
    seconds = float(SECONDS[-1])
    plays = [
        Play(
            format=FORMAT,
            scene=scenes.scene(row),
            seconds=seconds,
            hold_until=seconds,
            routes=named_routes(each[1:]),
            **more,
        )
        for row, each in enumerate(court.xy_of(routes))
    ]
    if sampled:
        return court.spots_of(np.concatenate([runs.xy for runs in simulate(model, plays, runs=1)]))
    return court.spots_of(best_estimate(model, plays).xy)


def named_routes(attackers: np.ndarray) -> dict[str, Any]:
    """(beats, 5, 2) from the first beat on -> the routes of a play file."""
    seconds = (np.arange(1, len(attackers) + 1) * BEAT_SECONDS).round(2)
    return {PLAYER_ROUTES[slot]: np.column_stack([seconds, attackers[:, slot]]).tolist() for slot in range(5)}


def gap(run: np.ndarray, attacker: int) -> np.ndarray:
    """(count, beats) feet from an attacker to the man who guarded him in the scene."""
    return np.abs(run[..., attacker] - run[..., 5 + attacker])


def _cut(model: Model, family: Family, after_beats: int) -> tuple[np.ndarray, np.ndarray]:
    """A run in which attacker 1 cuts to the rim, and one in which he stays."""
    spots = family.spots(family.around(22, 28))
    routes = standing(spots)
    speed = family.random.uniform(10, 16, family.count)
    routes[..., 1] = running([spots[:, 1], family.around(2, 6)], after_beats * BEAT_SECONDS, speed)
    return played(model, family, spots, routes), played(model, family, spots, standing(spots))


def cutter_is_followed(model: Model, family: Family) -> np.ndarray:
    cut, stayed = _cut(model, family, 0)
    left_behind = np.abs(cut[:, 5, 1] - stayed[:, 5, 6])
    return (gap(cut, 1)[:, 5] < 6) & (gap(cut, 1)[:, 5] < left_behind)


def cut_is_not_jumped(model: Model, family: Family) -> np.ndarray:
    """The network reads ahead on a route, so a defender could set off before his man does."""
    cut, stayed = _cut(model, family, 3)
    head_start = ((cut - stayed)[:, 3, 6] / towards(cut[:, 0, 1], cut[:, -1, 1])).real
    return head_start < 1


def ball_screen(family: Family) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A scene; routes on which attacker 4 screens for the handler and rolls; and the same without him."""
    random, count = family.random, family.count
    handler = family.around(24, 29, 0.8)
    spots, inwards = family.spots(handler), towards(handler, RIM)
    across = inwards * 1j * random.choice([-1, 1], count)
    spots[:, 5] = handler + random.uniform(3, 4.5, count) * inwards
    # The other three space the floor, and the screener comes up from inside the arc.
    spots[:, 1:3] = random.uniform(3, 8, (count, 2)) + 1j * np.array([2.5, 47.5])
    spots[:, 3] = RIM - 24.5 * inwards * np.exp(1j * np.sign(np.angle(-inwards)) * -1.0)
    spots[:, 4] = handler + random.uniform(9, 14, count) * inwards + random.uniform(4, 9, count) * across
    spots[:, 6:] = spots[:, 1:5] + random.uniform(3, 6, (count, 4)) * towards(spots[:, 1:5], RIM)

    screen = spots[:, 5] + random.uniform(1.8, 2.6, count) * across
    past = handler + 6 * across + random.uniform(0.5, 2, count) * inwards
    end = past + random.uniform(3, 7, count) * across + random.uniform(5, 11, count) * inwards
    alone = standing(spots)
    alone[..., 0] = running([handler, past, end], SCREEN_BEAT * BEAT_SECONDS, random.uniform(9, 13, count))
    screened = alone.copy()
    screened[..., 4] = running([spots[:, 4], screen], 0, np.abs(screen - spots[:, 4]) / 1.2)
    rolls = running(
        [screen, family.around(4, 8)], (SCREEN_BEAT + 1.5) * BEAT_SECONDS, random.uniform(8, 12, count)
    )
    screened[:, SCREEN_BEAT:, 4] = rolls[:, SCREEN_BEAT:]
    return spots, screened, alone


def screen_frees_the_handler(model: Model, family: Family) -> np.ndarray:
    """From his nearest defender, whoever that is, in the 1.5 s after he sets off."""
    spots, *routes = ball_screen(family)
    runs = (played(model, family, spots, each)[:, SCREEN_BEAT + 1 : SCREEN_BEAT + 4] for each in routes)
    screened, alone = (np.abs(run[..., 5:] - run[..., :1]).min(axis=-1).mean(axis=1) for run in runs)
    return screened > alone


def defenders_do_not_zigzag(model: Model, family: Family) -> np.ndarray:
    """For each step of the two defenders at a screen, in each coverage: it is not a sharp change."""
    spots, routes, _ = ball_screen(family)
    runs = [played(model, family, spots, routes, coverage=coverage) for coverage in (None, *COVERAGES)]
    return np.abs(np.diff(runs, 2, axis=2)[..., [5, 9]]).ravel() < _SHARP_FEET


def drive_draws_help(model: Model, family: Family) -> np.ndarray:
    """Another man's defender ends a foot or more nearer to where the drive ends, or within reach of it."""
    spots = family.spots(family.around(22, 28))
    routes, end = standing(spots), family.around(3, 7)
    routes[..., 0] = running([spots[:, 0], end], 0, family.random.uniform(11, 16, family.count))
    runs = (played(model, family, spots, each)[:, 4, 6:] for each in (routes, standing(spots)))
    drove, stayed = (np.abs(helpers - end[:, None]).min(axis=1) for helpers in runs)
    return drove < np.maximum(stayed - 1, REACH_FEET)


def pass_draws_a_closeout(model: Model, family: Family) -> np.ndarray:
    """A second after the catch, his sagging man is a foot nearer, and nearer than with no pass."""
    spots = family.spots(family.around(20, 28))
    spots[:, 6] = spots[:, 1] + family.random.uniform(7, 12, family.count) * towards(spots[:, 1], RIM)
    passed, held = (
        gap(played(model, family, spots, standing(spots), passes=passes), 1)
        for passes in ([Pass(at=0.5, to=1)], [])
    )
    caught = 0.5 + pass_seconds(np.abs(spots[:, 1] - spots[:, 0]))
    then = np.arange(family.count), np.rint((caught + 1) / BEAT_SECONDS).astype(int)
    return passed[then] < np.minimum(passed[:, 0] - 1, held[then])


def _nearer_to_curry(model: Model, family: Family, slot: int) -> np.ndarray:
    spots, feet = family.spots(family.around(24, 27)), []
    for player_id in (CURRY, BOGUT):
        ids = family.ids.copy()
        ids[:, slot] = player_id
        feet.append(gap(played(model, family, spots, standing(spots), ids=ids), slot)[:, 4])
    return feet[0] < feet[1]


def nearer_to_curry_off_the_ball(model: Model, family: Family) -> np.ndarray:
    return _nearer_to_curry(model, family, 1)


def nearer_to_curry_on_the_ball(model: Model, family: Family) -> np.ndarray:
    return _nearer_to_curry(model, family, 0)


RULES: tuple[Rule, ...] = (
    cutter_is_followed,
    cut_is_not_jumped,
    screen_frees_the_handler,
    defenders_do_not_zigzag,
    drive_draws_help,
    pass_draws_a_closeout,
    nearer_to_curry_off_the_ball,
    nearer_to_curry_on_the_ball,
)


def named_coverages(model: Model, family: Family, coverage: str | None, sampled: bool) -> np.ndarray:
    """(count,) what the recogniser calls the first ball screen of each run; "none" where it sees none."""
    spots, routes, _ = ball_screen(family)
    frames = court.xy_of(played(model, family, spots, routes, coverage=coverage, sampled=sampled)).reshape(
        -1, 10, 2
    )
    part = np.repeat(np.arange(family.count), BEATS + 1)
    seconds, handler = np.tile(SECONDS, family.count), np.zeros(len(part), int)
    events = recognise(seconds, frames[:, :5], frames[:, 5:], frames[:, 0], handler, part).events
    screens = events[events.event == "ball_screen"][::-1]
    named = np.full(family.count, "none", object)
    named[part[screens.frame]] = coverage_names(screens.coverage, screens.screener_coverage)
    return named


def report(model: Model, count: int) -> None:
    print(f"{'Share of scenes in which it holds, with motion':<48}" + "".join(f"{m:>10}" for m in MOTIONS))
    for rule in RULES:
        shares = (rule(model, Family(model, motion, count, seed=7)).mean() for motion in MOTIONS)
        print(f"{rule.__name__.replace('_', ' '):<48}" + "".join(f"{share:10.1%}" for share in shares))
    for sampled, kind in enumerate(("best estimate", "one sample")):
        for coverage in COVERAGES:
            families = (Family(model, motion, count, seed=7) for motion in MOTIONS)
            shares = (
                (named_coverages(model, each, coverage, bool(sampled)) == coverage).mean()
                for each in families
            )
            print(
                f"{f'{coverage} is recognised: {kind}':<48}" + "".join(f"{share:10.1%}" for share in shares)
            )


def main() -> None:
    report(load_model(), 1000)


if __name__ == "__main__":
    main()
