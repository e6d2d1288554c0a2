"""Group the rows of a flat CSV into frames, and put the frames in order. It has no wall clock."""

import numpy as np

from qball.arrays import latest, runs
from qball.errors import InputError
from qball.game import Tracking
from qball.readers import clocks
from qball.readers.raw_tracking import BALL, RawTracking, check_frame_count
from qball.readers.tables import Columns

_NEXT_FRAME_SECONDS = 1.5  # rows further apart on the clock are not one frame after another
_SAME_SPOT_FEET = 0.5  # unless the players have hardly moved, and it is the clock that is wrong
_MOST_EVENT_PIECES = 5  # an event is one run of rows; many runs mean that a sort by clock interleaved them
_IN_ORDER_SHARE = 0.6  # of shuffled rows, half follow the one before
_LEAST_FRAME_ROWS = 9  # a frame has 11; fewer on average means that the rows were sorted
# At 25 Hz nobody runs this far in a frame. If several players do, and then back, frames are misordered.
_LEAP_FEET, _LEAPING_PLAYERS, _RETURN_FRAMES, _MOST_RETURNS = 1.5, 3, 5, 2


def in_frames(rows: Columns) -> tuple[Columns, np.ndarray]:
    """The rows with each frame's together, and the first row of each frame."""
    starts = _frame_starts(rows)
    events = np.nan_to_num(rows["event_id"][starts])
    interleaved = np.count_nonzero(np.diff(events)) > _MOST_EVENT_PIECES * len(np.unique(events))
    if len(starts) * _LEAST_FRAME_ROWS <= len(rows["quarter"]) and not interleaved:
        return rows, starts
    order = _regrouped(rows)
    rows = {name: values[order] for name, values in rows.items()}
    return rows, _frame_starts(rows)


def _regrouped(rows: Columns) -> np.ndarray:
    """The order that brings each frame's rows together again, after a sort by player, team or anything else.

    While the clock stands still, a player's second row under that clock belongs to its second frame.
    """
    frame_key = np.nan_to_num([-rows["game_clock"], rows["quarter"], rows["event_id"]])
    by_player = np.lexsort((rows["player_id"], *frame_key))
    keys = np.vstack([rows["player_id"], frame_key])[:, by_player]
    first, last = runs(*keys)
    repeat = np.arange(len(by_player)) - np.repeat(first, last - first + 1)
    order = np.lexsort((repeat, *keys[1:]))
    by_clock = by_player[order]

    # A sort by player or team keeps the ball's rows in their true order, which the clock's steps back hide.
    first, last = runs(repeat[order], *keys[1:, order])
    leaders = by_clock[first]
    balls = rows["player_id"][leaders] == BALL
    if (np.diff(leaders[balls]) > 0).sum() < _IN_ORDER_SHARE * balls.sum():
        return by_clock
    place = leaders[latest(balls).clip(min=0)]
    return by_clock[np.lexsort((np.repeat(place, last - first + 1), frame_key[-1, by_clock]))]


def _frame_starts(rows: Columns) -> np.ndarray:
    """The first row of each frame. While the clock stands still, a frame ends where a player repeats."""
    who, count = rows["player_id"], len(rows["player_id"])
    must_start = np.r_[True, np.zeros(count - 1, bool)]
    for name in ("game_clock", "quarter", "event_id"):
        must_start[1:] |= np.abs(np.diff(rows[name])) > 0
    if (who[must_start] == BALL).mean() > 0.5:
        must_start |= who == BALL
    order = np.argsort(who, kind="stable")
    again = (who[order[1:]] == who[order[:-1]]) & (who[order[1:]] != 0)
    ends_by = np.full(count, count)  # for each row, a later row that cannot be in its frame
    ends_by[order[:-1][again]] = order[1:][again]
    forced = np.flatnonzero(must_start)[1:]
    ends_by[forced - 1] = forced
    next_start = np.minimum.accumulate(ends_by[::-1])[::-1]
    starts = [0]
    while (start := next_start.item(starts[-1])) < count:
        starts.append(start)
    return np.array(starts)


def time_order(raw: RawTracking, event: np.ndarray) -> np.ndarray:
    """Each distinct frame once, in the order it happened.

    Sorting by the clock would scramble dead time and every step back. Within an event the file's order is
    right, so overlapping events are chained at the frames they share, and only the chains go by the clock.
    """
    sizes = np.bincount(raw.frame)
    spots = np.nan_to_num(raw.xyz[:, :2]).clip(-1e6, 1e6)
    centre = np.column_stack([np.bincount(raw.frame, axis) / sizes for axis in spots.T]).round(7)
    period, clock = np.nan_to_num(raw.period), np.nan_to_num(raw.game_clock, nan=-1)
    _, first, which = np.unique(
        np.column_stack([period, clock, centre]), axis=0, return_index=True, return_inverse=True
    )
    check_frame_count(len(first))
    frames = first[which.ravel()]  # each frame as its first appearance
    change = np.diff(clock)
    if (change > 0).sum() > (change < 0).sum():  # sorted with the clock rising
        frames, event = frames[::-1], event[::-1]
    a, b = frames[:-1], frames[1:]
    still = np.abs(centre[a] - centre[b]).max(axis=1) < _SAME_SPOT_FEET
    near = np.abs(clock[a] - clock[b]) <= _NEXT_FRAME_SECONDS
    if clocks.frame_seconds(clock[frames], None) > 2 * clocks.SPORTVU_FRAME_SECONDS:
        follows = near & (clock[b] <= clock[a])
    else:
        follows = near | still
    follows &= (period[a] == period[b]) & (a != b) & (event[1:] == event[:-1])
    chains = _chains(np.sort(first), a[follows], b[follows])
    chains.sort(key=lambda chain: (period[chain[0]], -clock[chain[len(chain) // 2]]))
    return _without_overlaps(chains, period, clock)


def check_order(tracking: Tracking) -> None:
    """Refuse 25 Hz frames that a sort has mixed: nothing in the rows can put them back in order."""
    moves = np.diff(tracking.xy, axis=0).reshape(-1, 10, 2)
    leaps = (np.linalg.norm(moves, axis=2) > _LEAP_FEET).sum(axis=1) >= _LEAPING_PLAYERS
    leaps &= np.diff(tracking.time) < 2 * clocks.SPORTVU_FRAME_SECONDS
    leaps &= (tracking.player_ids[1:] == tracking.player_ids[:-1]).all(axis=(1, 2))
    frames = np.flatnonzero(leaps)
    reverses = (moves[frames[1:]] * moves[frames[:-1]]).sum(axis=(1, 2)) < 0
    if (reverses & (np.diff(frames) <= _RETURN_FRAMES)).sum() > _MOST_RETURNS:
        raise InputError(
            "its rows were sorted by the clock, or shuffled, which mixes up the frames wherever the clock "
            "stands still or steps back; save them in their original order, or import the raw JSON."
        )


def _chains(frames: np.ndarray, earlier: np.ndarray, later: np.ndarray) -> list[list[int]]:
    """Link frames into chains, using the first link seen into and out of each frame."""
    after: dict[int, int] = {}
    led_to: set[int] = set()
    for a, b in zip(earlier.tolist(), later.tolist(), strict=True):
        if a not in after and b not in led_to:
            after[a] = b
            led_to.add(b)
    chains, used = [], set()
    for head in sorted(frames.tolist(), key=led_to.__contains__):  # heads first, then any cycles
        chain: list[int] = []
        frame: int | None = head
        while frame is not None and frame not in used:
            used.add(frame)
            chain.append(frame)
            frame = after.get(frame)
        if chain:
            chains.append(chain)
    return chains


def _without_overlaps(chains: list[list[int]], period: np.ndarray, clock: np.ndarray) -> np.ndarray:
    """Keep one copy of each second: events that were downsampled separately overlap but share no frame."""
    kept: list[int] = []
    covered: set[tuple[float, float]] = set()
    seconds = list(zip(period.tolist(), np.floor(clock).tolist(), strict=True))
    for chain in chains:
        replayed = {(p, s) for p, s in {seconds[f] for f in chain} & covered if (p, s - 1) in covered}
        kept += [frame for frame in chain if seconds[frame] not in replayed]
        if len(chain) > 1:
            covered.update(seconds[frame] for frame in chain)
    return np.array(kept)
