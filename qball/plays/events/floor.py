"""Possessions resampled to one even step, so that every rule sees the same thing at any frame rate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qball.arrays import latest, runs
from qball.court import RIM_SPOT, spots_of
from qball.game import NOBODY

STEP_SECONDS = 0.25


def steps_in(seconds: float) -> int:
    return round(seconds / STEP_SECONDS)


def between(values: np.ndarray, limits: tuple[float, float]) -> np.ndarray:
    return (values >= limits[0]) & (values <= limits[1])


def degrees_around(offsets: np.ndarray) -> np.ndarray:
    """(steps, ...) one man's offsets from another -> (...,) the signed angle that he turns around him."""
    return np.angle(offsets[1:] * offsets[:-1].conj(), deg=True).sum(axis=0)


@dataclass(frozen=True)
class Floor:
    """n steps of parts laid end to end. A *part* is unbroken play; nothing is measured across two.

    Spots are complex numbers, as in `court`, and the offense attacks `court.RIM`.
    """

    seconds: np.ndarray  # (n,) on the clock of the frames
    offense: np.ndarray  # (n, 5)
    defense: np.ndarray  # (n, 5)
    ball: np.ndarray  # (n,)
    handler: np.ndarray  # (n,) slot, or NOBODY
    first: np.ndarray  # (n,) the first and last steps of each step's part
    last: np.ndarray
    frame: np.ndarray  # (n,) the nearest frame to each step
    step_of: np.ndarray  # (frames,) the nearest step to each frame

    @classmethod
    def of(
        cls,
        seconds: np.ndarray,
        offense: np.ndarray,
        defense: np.ndarray,
        ball: np.ndarray,
        handler: np.ndarray,
        part: np.ndarray,
    ) -> "Floor":
        """From frames at any rate, as `recognise` takes them."""
        spots = np.column_stack([spots_of(offense), spots_of(defense), spots_of(ball)]).astype(np.complex64)
        starts, ends = (bounds[: len(part)] for bounds in runs(part))
        counts = np.round((seconds[ends] - seconds[starts]) / STEP_SECONDS).astype(np.intp) + 1
        firsts = np.cumsum(counts) - counts
        part_of_frame = np.repeat(np.arange(len(counts)), ends - starts + 1)
        part_of_step = np.repeat(np.arange(len(counts)), counts)
        # One clock that rises through all the parts, whatever their own do, with a spare step after each.
        elapsed = seconds - seconds[starts][part_of_frame]
        clock = elapsed + (firsts[part_of_frame] + part_of_frame) * STEP_SECONDS
        wanted = (np.arange(counts.sum()) + part_of_step) * STEP_SECONDS
        low, high, lasts = starts[part_of_step], ends[part_of_step], firsts + counts - 1
        before = np.clip(np.searchsorted(clock, wanted, side="right") - 1, low, np.maximum(high - 1, low))
        around = np.clip(before + np.arange(-1, 3)[:, None], low, high)
        share = np.minimum((wanted - clock[before]) / np.maximum(clock[around[2]] - clock[before], 1e-6), 1)
        sampled = _spline(spots[around], clock[around], share)
        frame = np.where(share < 0.5, before, around[2])
        step_of = np.round(clock / STEP_SECONDS).astype(np.intp) - part_of_frame
        return cls(
            seconds=seconds[frame] + wanted - clock[frame],
            offense=sampled[:, :5],
            defense=sampled[:, 5:10],
            ball=sampled[:, 10],
            handler=handler[frame].astype(np.intp),
            first=firsts[part_of_step],
            last=lasts[part_of_step],
            frame=frame,
            step_of=np.minimum(step_of, lasts[part_of_frame]),
        )

    @cached_property
    def steps(self) -> np.ndarray:
        return np.arange(len(self.ball))

    @cached_property
    def held(self) -> np.ndarray:
        return self.handler != NOBODY

    @cached_property
    def speed(self) -> np.ndarray:
        """(n, 5) the attackers', in ft/s over the half second around each step."""
        before, after = self.later(self.steps, -STEP_SECONDS), self.later(self.steps, STEP_SECONDS)
        seconds = (np.maximum(after - before, 1) * STEP_SECONDS).astype(np.float32)
        return np.abs((self.offense[after] - self.offense[before]) / seconds[:, None])

    @cached_property
    def rim_feet(self) -> np.ndarray:
        """(n, 5) each attacker's distance from the rim."""
        return np.abs(self.offense - RIM_SPOT)

    @cached_property
    def touch(self) -> tuple[np.ndarray, np.ndarray]:
        """(n,) twice: the first and last step of the touch, or of the flight, that each step is in."""
        first, last = self.spells(np.ones(len(self.ball), bool), self.handler)
        return np.repeat(first, last - first + 1), np.repeat(last, last - first + 1)

    @cached_property
    def ending(self) -> np.ndarray:
        """(n,) the last step of each step's part with a handler; one before the part if it has none."""
        return np.maximum(latest(self.held)[self.last], self.first - 1)

    def later(self, steps: np.ndarray, seconds: float) -> np.ndarray:
        """The steps that many seconds on (or back), within their parts."""
        return np.minimum(np.maximum(steps + steps_in(seconds), self.first[steps]), self.last[steps])

    def window(self, steps: np.ndarray, start: float, stop: float) -> np.ndarray:
        """(w, len(steps)) the steps from `start` to `stop` seconds after each, within their parts."""
        offsets = np.arange(steps_in(start), steps_in(stop) + 1)[:, None]
        return np.minimum(np.maximum(steps + offsets, self.first[steps]), self.last[steps])

    def spells(self, marked: np.ndarray, *same: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and last step of each run of `marked` steps over which none of `same` changes."""
        first, last = (bounds[: len(marked)] for bounds in runs(marked, self.first, *same))
        return first[marked[first]], last[marked[first]]

    def exchanges(self, carrier: np.ndarray, seconds: float) -> tuple[np.ndarray, np.ndarray]:
        """Each time the (n,) carrier changes within `seconds`: the last step of one, the next's first."""
        first, last = self.spells(carrier != NOBODY, carrier)
        given, caught = last[:-1], first[1:]
        keep = (self.first[given] == self.first[caught]) & (carrier[given] != carrier[caught])
        keep &= caught - given <= steps_in(seconds)
        return given[keep], caught[keep]


def best_of_each(cost: np.ndarray, steps: np.ndarray, apart: int, *same: np.ndarray) -> np.ndarray:
    """The rows that no cheaper row beats, among those that share `same` and are within `apart` steps."""
    order = np.lexsort((steps, *same))
    cost, steps, keys = cost[order], steps[order], np.column_stack(same)[order]
    beaten = np.zeros(len(order), bool)
    for by in range(1, len(order)):
        rivals = (steps[by:] - steps[:-by] <= apart) & (keys[by:] == keys[:-by]).all(axis=1)
        if not rivals.any():
            break
        beaten[by:] |= rivals & (cost[:-by] <= cost[by:])
        beaten[:-by] |= rivals & (cost[by:] < cost[:-by])
    return np.sort(order[~beaten])


def _spline(spots: np.ndarray, clock: np.ndarray, share: np.ndarray) -> np.ndarray:
    """(4, n, 11) spots at (4, n) times -> (n, 11), `share` of the way from the second to the third.

    A Catmull-Rom spline: straight lines between coarse frames would cut the corner around a screen.
    """
    span = clock[2] - clock[1]
    leaving = share * (1 - share) ** 2 * span / np.maximum(clock[2] - clock[0], 1e-6)
    arriving = share**2 * (share - 1) * span / np.maximum(clock[3] - clock[1], 1e-6)
    eased = share**2 * (3 - 2 * share)
    weights = np.stack([-leaving, 1 - eased - arriving, eased + leaving, arriving]).astype(np.float32)
    return (spots * weights[..., None]).sum(axis=0)
