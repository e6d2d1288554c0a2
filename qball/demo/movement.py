"""Where the ten players are during a play: attackers run their routes, and defenders react to them.

A path is a complex array, x + iy, with a row for each of the play's ticks.
"""

import numpy as np

from qball import court
from qball.arrays import capped
from qball.demo.playbook_format import (
    STEAL_SHARE,
    Deny,
    Duty,
    Guard,
    Pass,
    Screened,
    ScriptedPlay,
    Shot,
    Trail,
)

TICK_SECONDS = 0.02
_TICKS_PER_UPDATE = 5  # defenders decide ten times a second
_UPDATE_SECONDS = _TICKS_PER_UPDATE * TICK_SECONDS

CORNERING_SECONDS = 0.24  # rounds a route's corners enough to keep accelerations human
SHUFFLE_FEET = 1.3 + 0.4j  # nobody stands still: how far he strays sideways, and towards the rim
SET_SECONDS = 0.5  # before a catch or a screen, when he sets his feet
CRASH_FEET = 16.0  # within this of the rim an attacker follows a shot; the others get back
JOG_SPEED = 5.0  # ft/s

# Off the ball a defender stands at a weighted mean of his man, the ball and the rim (Franks et al., 2015).
BALL_WEIGHT, RIM_WEIGHT = 0.11, 0.24
REACTION_SECONDS = 0.2
TOP_SPEED = 19.0  # ft/s
TOP_ACCELERATION = 21.0  # ft/s²
URGENCY = 1.9  # ft/s for each foot that he is out of place, so a closeout slows as it arrives
PERSONAL_SPACE = 2.8  # ft; inside it a defender is pushed off, which is what makes a screen work
PUSH = 9.0  # ft/s for each foot inside that space
STEAL_READ_SECONDS = 0.5  # the defender who steals starts this long before the pass


def ticks(play: ScriptedPlay) -> np.ndarray:
    """Seconds, a little past the play's end so that smoothing has room."""
    return np.arange(0, play.seconds + 4 * _UPDATE_SECONDS, TICK_SECONDS)


def direction(offsets: np.ndarray, fade_feet: float = 0.5) -> np.ndarray:
    """Unit vectors, which shrink to nothing with the offset so that they never flip at once."""
    return offsets / np.sqrt(np.abs(offsets) ** 2 + fade_feet**2)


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


def player_paths(play: ScriptedPlay, start: tuple[np.ndarray, np.ndarray] | None = None) -> np.ndarray:
    """(ticks, 10) paths in the order of `play.ten`, from the spots and velocities in `start` if given."""
    time = ticks(play)
    offense = smoothed(_routes(play, time), CORNERING_SECONDS)
    shuffles = _shuffles(play, time)
    sideways = 1j * direction(court.RIM_SPOT - offense, court.CIRCLE_RADIUS)
    offense += shuffles[:, :5] * sideways * smoothed(_free(play, time), CORNERING_SECONDS)
    if start is not None:
        offense = eased_from(offense, start[0][:5], start[1][:5], seconds=1.2)
    coarse = slice(None, None, _TICKS_PER_UPDATE)
    targets = _defensive_targets(play, time[coarse], offense[coarse]) + shuffles[coarse, 5:] / 2
    steps = _chase(targets, offense[coarse], None if start is None else (start[0][5:], start[1][5:]))
    defense = np.column_stack([np.interp(time, time[coarse], path) for path in steps.T])
    defense = smoothed(defense, _UPDATE_SECONDS)
    if start is not None:
        defense = eased_from(defense, start[0][5:], start[1][5:], seconds=0.4)
    return np.hstack([offense, defense])


def _routes(play: ScriptedPlay, time: np.ndarray) -> np.ndarray:
    paths = []
    for attacker in play.offense.values():
        path = attacker.spots(time)
        if isinstance(shot := play.ball[-1], Shot):
            free = np.maximum(time - max(attacker.route[-1][0], shot.at + 0.6), 0)
            to_rim = court.RIM_SPOT - path[-1]
            heading = (
                to_rim / (2 * CRASH_FEET) if abs(to_rim) < CRASH_FEET else direction(court.LENGTH + to_rim)
            )
            path = path + JOG_SPEED * heading * free
        paths.append(path)
    return np.column_stack(paths)


def _shuffles(play: ScriptedPlay, time: np.ndarray) -> np.ndarray:
    """(ticks, 10) footwork: a few slow loops laid over each other, the same whenever the play is run."""
    random = np.random.default_rng(list(play.name.encode()))
    rate = random.uniform([[1.3], [-3.4], [4.0]], [[2.1], [-2.5], [5.0]], (3, 10))  # rad/s
    phase = random.uniform(0, 2 * np.pi, (3, 10))
    loops = (0.5, 0.35, 0.15) @ np.exp(1j * (rate * time[:, None, None] + phase))
    return SHUFFLE_FEET.real * loops.real + 1j * SHUFFLE_FEET.imag * loops.imag


def _free(play: ScriptedPlay, time: np.ndarray) -> np.ndarray:
    """(ticks, 5) 1 where an attacker may shuffle; nearly 0 where he has the ball or sets a screen."""
    jobs = [(touch.player, touch.caught, touch.arrival) for touch in play.touches()]
    jobs += [(duty.by, duty.start, duty.until) for duty in play.defense if isinstance(duty, Screened)]
    free = np.ones((len(time), 5))
    for name, start, end in jobs:
        free[(time > start - SET_SECONDS) & (time < end), list(play.offense).index(name)] = 0.25
    return free


def _defensive_targets(play: ScriptedPlay, time: np.ndarray, offense: np.ndarray) -> np.ndarray:
    """(steps, 5) where each defender wants to be."""
    names, touches, rows = list(play.offense), play.touches(), np.arange(len(time))
    releases = [touch.event.at + REACTION_SECONDS for touch in touches]
    on_ball = np.array([names.index(touch.player) for touch in touches])[np.searchsorted(releases[:-1], time)]
    ball = offense[rows, on_ball]

    to_rim = court.RIM_SPOT - offense
    sag = RIM_WEIGHT * to_rim + BALL_WEIGHT * (ball[:, None] - offense)
    targets = offense + direction(sag) * np.maximum(np.abs(sag), PERSONAL_SPACE)
    range_feet = np.abs(court.RIM_SPOT - ball)
    cushion = 2.2 + 0.09 * range_feet + 0.3 * np.maximum(range_feet - 30, 0)  # he picks up near the arc
    targets[rows, on_ball] = ball + cushion * direction(court.RIM_SPOT - ball)

    attackers = dict(zip(names, offense.T, strict=True))
    for duty in play.defense:
        slot, during = play.defenders.index(duty.player), (time >= duty.start) & (time < duty.until)
        targets[during, slot] = _duty_target(duty, attackers, slot, ball)[during]

    last = touches[-1]
    if isinstance(last.event, Pass):
        passer, receiver = offense[:, names.index(last.player)], offense[:, names.index(last.event.to)]
        during = time >= last.event.at - STEAL_READ_SECONDS
        lane = passer + STEAL_SHARE * (receiver - passer)
        targets[during, play.defenders.index(str(last.event.stolen_by))] = lane[during]
    else:
        boxing_out = (time >= last.event.at + 2 * REACTION_SECONDS)[:, None] & (np.abs(to_rim) < CRASH_FEET)
        targets[boxing_out] = (offense + PERSONAL_SPACE * direction(to_rim))[boxing_out]
    return targets


def _duty_target(duty: Duty, attackers: dict[str, np.ndarray], slot: int, ball: np.ndarray) -> np.ndarray:
    man = list(attackers.values())[slot]
    if isinstance(duty, Guard):
        helped = attackers[duty.man]
        return helped + duty.gap * direction(court.RIM_SPOT - helped)
    if isinstance(duty, Screened):
        return attackers[duty.by]
    if isinstance(duty, Deny):
        return man + PERSONAL_SPACE * direction(direction(ball - man) + 0.5 * direction(court.RIM_SPOT - man))
    if isinstance(duty, Trail):  # in his footsteps, `gap` feet back along them
        run = np.concatenate([[0], np.cumsum(np.abs(np.diff(man)))])
        return np.interp(run - duty.gap, run, man)
    return np.full_like(man, complex(*duty.spot))


def _chase(
    targets: np.ndarray, offense: np.ndarray, start: tuple[np.ndarray, np.ndarray] | None
) -> np.ndarray:
    """(steps, 5) defenders who run after their targets as fast as people can, round whoever is in the way."""
    drift = np.gradient(targets, _UPDATE_SECONDS, axis=0)
    drift[np.abs(drift) > 1.3 * TOP_SPEED] = 0  # the target jumped to a new duty, so do not match its speed
    spots, velocities = start or (targets[0], drift[0])
    paths = np.empty_like(targets)
    soon = np.hstack([offense + REACTION_SECONDS * np.gradient(offense, _UPDATE_SECONDS, axis=0), paths])
    for step, ten in enumerate(soon):  # he gives way to where everyone is about to be
        paths[step], ten[5:] = spots, spots + REACTION_SECONDS * velocities
        apart = ten[5:, None] - ten
        feet = np.abs(apart) + 1e-9
        push = (apart * (np.maximum(PERSONAL_SPACE - feet, 0) / feet)).sum(axis=1)
        wanted = capped(0.85 * drift[step] + URGENCY * (targets[step] - spots) + PUSH * push, TOP_SPEED)
        velocities = velocities + capped(0.45 * (wanted - velocities), TOP_ACCELERATION * _UPDATE_SECONDS)
        spots = spots + velocities * _UPDATE_SECONDS
    return paths
