"""Where each frame of a game is in the user's video, by his marks, and how far that can be trusted.

A *run* is play with no stoppage or break in its tracking. A mark fixes its own run. Beyond it, only a wall
clock knows how long a stoppage lasted, and only a second mark can tell whether the video was cut there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from qball.arrays import runs_between
from qball.errors import InputError
from qball.game import Game, Tracking
from qball.league import SHOT_CLOCK_SECONDS, period_name, when
from qball.library.video_marks import MAX_VIDEO_SECONDS, VideoMark

AGREE_SECONDS = 1.0  # two marks made by eye differ by less, unless the video is cut between them
CORRECTS_SECONDS = 3.0  # a mark this near another is a second try at it
_SHIFT_SECONDS = 3.0  # how far from a frame with a stopped clock its mark may be made
_GAP_SECONDS = 1.0


class Trust(IntEnum):
    """From `CUT` up, a frame is placed; below, its time in the video is a guess or unknown."""

    UNMARKED = 0  # its period has no mark
    OUTSIDE = 1  # the marks put it before the video's start, or after its end
    NEEDS_MARK = 2  # a stoppage of unknown length lies between it and the marks
    CUT = 3  # between two marks that disagree: right if the cut comes after it
    ASSUMED = 4  # right if the video is not cut between it and the nearest mark
    SURE = 5  # in a mark's own run, or between two that agree


@dataclass(frozen=True)
class Sync:
    seconds: np.ndarray  # (n,) into the video; NaN in a period with no mark
    trust: np.ndarray  # (n,) of `Trust`
    marks: tuple[VideoMark, ...]  # in order of play
    frames: np.ndarray  # (marks,) the frame of each
    lost: tuple[VideoMark, ...]  # marks on moments that this copy of the game does not track
    has_wall_clock: bool

    @property
    def placed(self) -> np.ndarray:
        """(n,) `seconds`, but NaN where they are only a guess."""
        return np.where(self.trust >= Trust.CUT, self.seconds, np.nan)

    def advice(self, trust: Trust, period: int, frame: int) -> str:
        """What to tell the user of a frame with this trust."""
        own = [(at, mark) for at, mark in zip(self.frames, self.marks, strict=True) if mark.period == period]
        before = [when(period, mark.clock) for at, mark in own if at <= frame][-1:]
        after = [when(period, mark.clock) for at, mark in own if at > frame][:1]
        nearest, both = next(iter(before + after), ""), " and ".join(before + after)
        if trust == Trust.NEEDS_MARK and not self.has_wall_clock:
            return (
                f"This play needs its own mark. Play stops between it and {nearest}, and this game's "
                "tracking has no wall clock to say for how long."
            )
        return {
            Trust.UNMARKED: f"{period_name(period)} has no mark yet.",
            Trust.OUTSIDE: f"By the mark at {nearest}, this play is not in the video. If it is, mark it.",
            Trust.NEEDS_MARK: f"This play needs its own mark: the video is cut near {nearest}.",
            Trust.CUT: f"The video is cut between {both}. If this play is out of step, mark it.",
            Trust.ASSUMED: f"In step unless the video is cut between here and the mark at {nearest}.",
            Trust.SURE: "In step.",
        }[trust]


def sync(game: Game, marks: Sequence[VideoMark]) -> Sync:
    tracking, wall = game.tracking, has_wall_clock(game)
    found = [(_crossing(tracking, mark.period, mark.clock), mark) for mark in marks]
    placed = sorted(((*place, mark) for place, mark in found if place), key=lambda each: each[0])
    seconds, trust = np.full(len(tracking), np.nan), np.zeros(len(tracking), np.int8)
    starts = _run_starts(tracking)
    for period in {mark.period for _, _, mark in placed}:
        own = [each for each in placed if each[2].period == period]
        _place_period(tracking, starts, own, wall, seconds, trust)
    length = max((mark.video_length for mark in marks), default=0) or np.inf
    trust[(trust >= Trust.CUT) & ((seconds < 0) | (seconds > length))] = Trust.OUTSIDE
    frames = np.array([frame for frame, _, _ in placed], int)
    lost = tuple(mark for place, mark in found if not place)
    return Sync(seconds, trust, tuple(mark for _, _, mark in placed), frames, lost, wall)


def mark_at(game: Game, frame: int, seconds: float, video_length: float = 0.0) -> VideoMark:
    """The mark which says that `frame` is `seconds` into the video. It is kept where the clock runs."""
    _check_time(seconds)
    tracking = game.tracking
    apart, period = np.abs(tracking.time - tracking.time[frame]), int(tracking.period[frame])
    near = np.flatnonzero((apart <= _SHIFT_SECONDS) & (tracking.stretch == tracking.stretch[frame]))
    for other in near[apart[near].argsort()]:
        clock = round(float(tracking.game_clock[other]), 2)
        place = _crossing(tracking, period, clock)
        if place and place[0] == other:
            return VideoMark(period, clock, round(seconds + place[1] - tracking.time[frame], 3), video_length)
    raise InputError("The game clock is stopped here. Mark a moment at which it runs.")


def mark_at_clock(game: Game, period: int, clock: float, seconds: float) -> VideoMark:
    """The mark which says that the running clock passes `clock` at `seconds` into the video."""
    _check_time(seconds)
    if _crossing(game.tracking, period, clock) is None:
        raise InputError(
            f"Game {game.game_id} has no tracking with the clock running at {when(period, clock)}."
        )
    return VideoMark(int(period), round(clock, 2), float(seconds))


def _check_time(seconds: float) -> None:
    if isinstance(seconds, str) or not 0 <= seconds <= MAX_VIDEO_SECONDS:
        raise InputError(
            f"“{seconds}” is not a time in a video: give the seconds from its start, as a number."
        )


def has_wall_clock(game: Game) -> bool:
    """Without one, time passes only with frames or with the game clock: see `readers.clocks`."""
    tracking = game.tracking
    steps, same_period = np.diff(tracking.time), np.diff(tracking.period) == 0
    if not same_period.any():
        return False
    usual = float(np.median(steps))
    idle = (steps - np.maximum(-np.diff(tracking.game_clock), usual))[same_period]
    dropped = sum(game.report.get(f"frames_without_{what}") or 0 for what in ("ten_players", "ball"))
    return bool(idle[idle > _GAP_SECONDS].sum() > dropped * usual + _GAP_SECONDS)


def _crossing(tracking: Tracking, period: int, clock: float) -> tuple[int, float] | None:
    """The first frame from which the clock runs down through `clock`, and the time at which it does."""
    first, end = np.searchsorted(tracking.period, [period, period + 1])
    shown, clock = tracking.game_clock[first:end].astype(np.float64).round(2), round(clock, 2)
    passes = (shown[:-1] >= clock) & (clock > shown[1:]) & (np.diff(tracking.stretch[first:end]) == 0)
    if not passes.any():
        return None
    row = int(passes.argmax())
    (before, after), share = (
        tracking.time[first + row :][:2],
        (shown[row] - clock) / (shown[row] - shown[row + 1]),
    )
    return int(first + row), float(before + share * (after - before))


def _run_starts(tracking: Tracking) -> np.ndarray:
    """The first frame of each run, then the count of frames. An unbroken stop is split in its middle."""
    breaks = np.diff(tracking.stretch) != 0
    first, last = runs_between(tracking.live[1:] != tracking.live[:-1])
    inside = ~tracking.live[first] & (first > 0) & (last < len(tracking) - 1)
    first, last = first[inside], last[inside]
    unbroken = tracking.stretch[first - 1] == tracking.stretch[last + 1]
    breaks[(first + last)[unbroken] // 2] = True
    return np.r_[0, np.flatnonzero(breaks) + 1, len(tracking)]


def _place_period(
    tracking: Tracking,
    starts: np.ndarray,
    marks: list[tuple[int, float, VideoMark]],
    wall: bool,
    seconds: np.ndarray,
    trust: np.ndarray,
) -> None:
    """Fill in one period of `seconds` and `trust`. `marks` come with their frames and times."""
    period = marks[0][2].period
    first, end = np.searchsorted(tracking.period, [period, period + 1])
    runs = np.searchsorted(starts, [frame for frame, _, _ in marks], "right") - 1
    # A mark rules from the start of its run, since a cut before it lies in a stoppage, up to the next one's.
    shares_run = np.r_[False, np.diff(runs) == 0]
    edges = np.r_[np.where(shares_run, [frame for frame, _, _ in marks], starts[runs]), end]
    beyond = Trust.ASSUMED if wall else Trust.NEEDS_MARK
    seconds[first : edges[0]] = tracking.time[first : edges[0]] - marks[0][1] + marks[0][2].seconds
    trust[first:end] = beyond
    for run in runs:
        trust[starts[run] : starts[run + 1]] = Trust.SURE
    for index, (frame, time, mark) in enumerate(marks):
        ruled = slice(edges[index], edges[index + 1])
        seconds[ruled] = tracking.time[ruled] - time + mark.seconds
        if index + 1 == len(marks):
            break
        next_frame, next_time, following = marks[index + 1]
        between, filmed = slice(starts[runs[index] + 1], ruled.stop), following.seconds - mark.seconds
        if abs(filmed - (next_time - time)) <= AGREE_SECONDS:
            trust[between] = Trust.SURE
        elif abs(filmed - (mark.clock - following.clock)) <= AGREE_SECONDS:  # every stoppage is cut out
            seconds[between] = mark.seconds + mark.clock - tracking.game_clock[between]
            trust[between] = Trust.SURE
        elif wall:
            # Play cannot come later in the video than leaves room for the rest of it before the next mark.
            latest = following.seconds - (tracking.game_clock[between] - following.clock) + AGREE_SECONDS
            trust[between] = np.where(seconds[between] <= latest, Trust.CUT, Trust.NEEDS_MARK)
            seconds[between] = np.minimum(seconds[between], latest)
            # The cut may be in live play too, so each mark vouches for no more than its own possession.
            inside = slice(frame, next_frame)
            far = (
                np.minimum(tracking.time[inside] - time, next_time - tracking.time[inside])
                > SHOT_CLOCK_SECONDS
            )
            trust[inside][far] = np.minimum(trust[inside][far], Trust.CUT)
