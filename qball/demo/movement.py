"""Where the ten players are during a play: attackers run their routes, and defenders react to them.

A path is a complex array, x + iy, with a row for each of the play's ticks.
"""

from __future__ import annotations

import numpy as np

from qball import court
from qball.demo.plays import RIM, STEAL_SHARE, Deny, Duty, Guard, Pass, Play, Screened, Shot, Trail

TICK_SECONDS = 0.02
_TICKS_A_STEP = 5  # defenders decide ten times a second
_STEP_SECONDS = _TICKS_A_STEP * TICK_SECONDS

CORNERING_SECONDS = 0.28  # rounds a route's corners enough to keep accelerations human
SWAY_FEET = 0.3  # nobody stands quite still
CRASH_FEET = 16.0  # within this of the rim an attacker follows a shot; the others get back
JOG_SPEED = 5.0  # ft/s

# Off the ball a defender stands at a weighted mean of his man, the ball and the rim (Franks et al., 2015).
BALL_WEIGHT, RIM_WEIGHT = 0.11, 0.24
REACTION_SECONDS = 0.2
TOP_SPEED = 19.0  # ft/s
TOP_ACCELERATION = 19.0  # ft/s²
URGENCY = 1.9  # ft/s for each foot that he is out of place, so a closeout slows as it arrives
PERSONAL_SPACE = 2.8  # ft; inside it a defender is pushed off, which is what makes a screen work
PUSH = 9.0  # ft/s for each foot inside that space
STEAL_READ_SECONDS = 0.5  # a thief moves before the pass does


def ticks(play: Play) -> np.ndarray:
    """Seconds, a little past the play's end so that every frame lies between two ticks."""
    return np.arange(0, play.seconds + 2 * _STEP_SECONDS, TICK_SECONDS)


def direction(offsets: np.ndarray) -> np.ndarray:
    """Unit vectors, which shrink to nothing with the offset so that they never flip at once."""
    return offsets / np.sqrt(np.abs(offsets) ** 2 + 0.25)


def smoothed(paths: np.ndarray, seconds: float) -> np.ndarray:
    """(ticks, k) paths under a Gaussian window, keeping their speed at both ends."""
    reach = round(3 * seconds / TICK_SECONDS)
    window = np.exp(-0.5 * (np.arange(-reach, reach + 1) * TICK_SECONDS / seconds) ** 2)
    padded = np.pad(paths, ((reach, reach), (0, 0)), mode="reflect", reflect_type="odd")
    return np.column_stack([np.convolve(path, window / window.sum(), "valid") for path in padded.T])


def eased_from(paths: np.ndarray, spots: np.ndarray, velocities: np.ndarray, seconds: float) -> np.ndarray:
    """(ticks, k) paths, bent to set out from `spots` at `velocities` and rejoin themselves over `seconds`."""
    time = np.arange(len(paths))[:, None] * TICK_SECONDS
    extra_velocity = velocities - (paths[1] - paths[0]) / TICK_SECONDS
    return paths + (spots - paths[0] + extra_velocity * time) * np.exp(-((time / seconds) ** 2))


def player_paths(play: Play, start: tuple[np.ndarray, np.ndarray] | None = None) -> np.ndarray:
    """(ticks, 10) paths in the order of `play.ten`, from the spots and velocities in `start` if given."""
    time = ticks(play)
    offense = smoothed(_routes(play, time), CORNERING_SECONDS) + _sway(play, time)
    if start is not None:
        offense = eased_from(offense, start[0][:5], start[1][:5], seconds=1.2)
    coarse = slice(None, None, _TICKS_A_STEP)
    targets = _defensive_targets(play, time[coarse], offense[coarse])
    steps = _chase(targets, offense[coarse], None if start is None else (start[0][5:], start[1][5:]))
    defense = np.column_stack([np.interp(time, time[coarse], path) for path in steps.T])
    return np.hstack([offense, smoothed(defense, _STEP_SECONDS)])


def _routes(play: Play, time: np.ndarray) -> np.ndarray:
    paths = []
    for attacker in play.offense.values():
        path = attacker.spots(time)
        if isinstance(shot := play.ball[-1], Shot):
            free = np.maximum(time - max(attacker.route[-1][0], shot.at + 0.6), 0)
            to_rim = RIM - path[-1]
            heading = to_rim / CRASH_FEET if abs(to_rim) < CRASH_FEET else direction(court.LENGTH + to_rim)
            path = path + JOG_SPEED * heading * free
        paths.append(path)
    return np.column_stack(paths)


def _sway(play: Play, time: np.ndarray) -> np.ndarray:
    """(ticks, 5) two slow circles each, the same every time that the play is run."""
    random = np.random.default_rng(list(play.name.encode()))
    rate = random.uniform([[1.2], [-3.0]], [[2.0], [-2.0]], (2, 5))  # rad/s
    phase = random.uniform(0, 2 * np.pi, (2, 5))
    return SWAY_FEET / 2 * np.exp(1j * (rate * time[:, None, None] + phase)).sum(axis=1)


def _defensive_targets(play: Play, time: np.ndarray, offense: np.ndarray) -> np.ndarray:
    """(steps, 5) where each defender wants to be."""
    names, touches, rows = list(play.offense), play.touches(), np.arange(len(time))
    releases = [touch.event.at + REACTION_SECONDS for touch in touches]
    on_ball = np.array([names.index(touch.player) for touch in touches])[np.searchsorted(releases[:-1], time)]
    ball = offense[rows, on_ball]

    to_rim = RIM - offense
    targets = offense + RIM_WEIGHT * to_rim + BALL_WEIGHT * (ball[:, None] - offense)
    range_feet = np.abs(RIM - ball)
    cushion = 2.2 + 0.07 * range_feet + 0.3 * np.maximum(range_feet - 30, 0)  # he picks up near the arc
    targets[rows, on_ball] = ball + cushion * direction(RIM - ball)

    for duty in play.defense:
        slot, during = play.defenders.index(duty.player), (time >= duty.start) & (time < duty.until)
        targets[during, slot] = _duty_target(duty, dict(zip(names, offense.T, strict=True)), slot, ball)[
            during
        ]

    last = touches[-1]
    if isinstance(last.event, Pass):
        passer, receiver = offense[:, names.index(last.player)], offense[:, names.index(last.event.to)]
        during = time >= last.event.at - STEAL_READ_SECONDS
        lane = passer + STEAL_SHARE * (receiver - passer)
        targets[during, play.defenders.index(str(last.event.stolen_by))] = lane[during]
    else:
        during = time >= last.event.at + 2 * REACTION_SECONDS
        targets[during] = (offense + 0.35 * to_rim)[during]  # box out
    return targets


def _duty_target(duty: Duty, attackers: dict[str, np.ndarray], slot: int, ball: np.ndarray) -> np.ndarray:
    man = list(attackers.values())[slot]
    if isinstance(duty, Guard):
        helped = attackers[duty.man]
        return helped + duty.gap * direction(RIM - helped)
    if isinstance(duty, Screened):
        return attackers[duty.by]
    if isinstance(duty, Deny):
        return man + PERSONAL_SPACE * direction(direction(ball - man) + 0.5 * direction(RIM - man))
    if isinstance(duty, Trail):  # in his footsteps, `gap` feet back along them
        run = np.concatenate([[0], np.cumsum(np.abs(np.diff(man)))])
        return np.interp(run - duty.gap, run, man)
    return np.full_like(man, complex(*duty.spot))


def _chase(
    targets: np.ndarray, offense: np.ndarray, start: tuple[np.ndarray, np.ndarray] | None
) -> np.ndarray:
    """(steps, 5) defenders who run after their targets as fast as people can, round whoever is in the way."""
    drift = np.gradient(targets, _STEP_SECONDS, axis=0)
    drift[np.abs(drift) > 1.3 * TOP_SPEED] = 0  # a new duty, not a movement to keep up with
    spots, velocities = start or (targets[0], drift[0])
    everyone = np.hstack([offense, targets])
    for step, ten in enumerate(everyone):
        ten[5:] = spots
        apart = spots[:, None] - ten
        feet = np.abs(apart) + 1e-9
        push = (apart * (np.maximum(PERSONAL_SPACE - feet, 0) / feet)).sum(axis=1)
        wanted = _capped(0.85 * drift[step] + URGENCY * (targets[step] - spots) + PUSH * push, TOP_SPEED)
        velocities = velocities + _capped(0.45 * (wanted - velocities), TOP_ACCELERATION * _STEP_SECONDS)
        spots = spots + velocities * _STEP_SECONDS
    return everyone[:, 5:]


def _capped(vectors: np.ndarray, limit: float) -> np.ndarray:
    return vectors * (limit / np.maximum(np.abs(vectors), limit))
