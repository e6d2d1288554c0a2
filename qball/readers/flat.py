"""The flat CSV: a row for each player or ball in each frame, with no wall clock, names or home team."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from qball.errors import InputError
from qball.game import Game, Team
from qball.readers import clocks, league
from qball.readers.catalogue import shipped_games
from qball.readers.sightings import BALL, Sightings, check_frame_count
from qball.readers.tables import Columns, Layout, by_game
from qball.readers.timeline import build_game

LAYOUT = Layout(
    "flat tracking",
    whole=("team_id", "player_id", "quarter", "game_id", "event_id"),
    decimal=("x_loc", "y_loc", "radius", "game_clock", "shot_clock"),
    optional=("event_id", "shot_clock"),
)
# The `_converted` files change the units of x_loc and y_loc, and keep the feet in two more columns.
CONVERTED_LAYOUT = replace(LAYOUT, decimal=("x_loc_original", "y_loc_original", *LAYOUT.decimal[2:]))

_NEXT_FRAME_SECONDS = 1.5  # rows further apart on the clock are not one frame after another
_SAME_SPOT_FEET = 0.5  # unless the players have hardly moved, and it is the clock that is wrong
_STRAY_TEAM_SHARE = 0.05


def read(columns: Columns) -> Iterator[Game]:
    for number, rows in by_game(columns, "game_id"):
        game_id = league.game_id_of(number)
        listed = shipped_games().get(game_id)
        teams = _teams(rows, listed.home if listed else "")
        seen, event = _sightings(rows)
        ordered = seen.take(_time_order(seen, event))
        yield build_game(game_id, listed.date if listed else "", teams, {}, ordered, len(seen.period))


def _teams(rows: Columns, home: str) -> tuple[Team, Team]:
    """SportVU lists the home team first. The catalogue, and later the play-by-play, know better."""
    of_players = rows["team_id"][(rows["team_id"] > 0) & (rows["team_id"] <= league.MAX_ID)]
    ids, first, counts = np.unique(of_players, return_index=True, return_counts=True)
    real = counts > _STRAY_TEAM_SHARE * len(of_players)
    if real.sum() != 2:
        raise InputError(
            f"a game needs two team ids and it has {real.sum()}; a spreadsheet may have rounded them."
        )
    one, other = (league.team(int(team_id)) for team_id in ids[real][np.argsort(first[real])])
    return (other, one) if other.abbreviation == home else (one, other)


def _sightings(rows: Columns) -> tuple[Sightings, np.ndarray]:
    """Frames in the order of the file, repeats and all, and the event of each."""
    starts = _frame_starts(rows)
    if len(starts) > len(rows["quarter"]) / 3:  # sorted by player, or shuffled
        order = np.lexsort((-rows["game_clock"], rows["quarter"], rows["event_id"]))
        rows = {name: values[order] for name, values in rows.items()}
        starts = _frame_starts(rows)
    x, y = (rows.get(f"{axis}_loc_original", rows.get(f"{axis}_loc")) for axis in "xy")
    seen = Sightings(
        period=rows["quarter"][starts],
        wall_seconds=None,
        game_clock=rows["game_clock"][starts],
        shot_clock=rows["shot_clock"][starts],
        frame=np.repeat(np.arange(len(starts)), np.diff(np.r_[starts, len(rows["quarter"])])),
        team_id=rows["team_id"],
        player_id=rows["player_id"],
        xyz=np.column_stack([np.asarray(x), np.asarray(y), rows["radius"]]),
    )
    return seen, np.nan_to_num(rows["event_id"][starts])


def _frame_starts(rows: Columns) -> np.ndarray:
    """The first row of each frame. While the clock stands still, a frame ends where someone comes again."""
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


def _time_order(seen: Sightings, event: np.ndarray) -> np.ndarray:
    """Each distinct frame once, in the order it happened.

    Sorting by the clock would scramble dead time and every step back. Within an event the file's order is
    right, so overlapping events are chained at the frames they share, and only the chains go by the clock.
    """
    sizes = np.bincount(seen.frame)
    spots = np.nan_to_num(seen.xyz[:, :2]).clip(-1e6, 1e6)
    centre = np.column_stack([np.bincount(seen.frame, axis) / sizes for axis in spots.T]).round(7)
    period, clock = np.nan_to_num(seen.period), np.nan_to_num(seen.game_clock, nan=-1)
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
    return _without_replays(chains, period, clock)


def _chains(frames: np.ndarray, earlier: np.ndarray, later: np.ndarray) -> list[list[int]]:
    """Frames strung together by the first link seen into and out of each."""
    after: dict[int, int] = {}
    led_to: set[int] = set()
    for a, b in zip(earlier.tolist(), later.tolist(), strict=True):
        if a not in after and b not in led_to:
            after[a] = b
            led_to.add(b)
    chains, used = [], set()
    for head in sorted(frames.tolist(), key=led_to.__contains__):  # what is left at the end are loops
        chain: list[int] = []
        frame: int | None = head
        while frame is not None and frame not in used:
            used.add(frame)
            chain.append(frame)
            frame = after.get(frame)
        if chain:
            chains.append(chain)
    return chains


def _without_replays(chains: list[list[int]], period: np.ndarray, clock: np.ndarray) -> np.ndarray:
    """Events that were thinned one by one overlap without sharing a frame: keep one copy of each second."""
    kept: list[int] = []
    covered: set[tuple[float, float]] = set()
    seconds = list(zip(period.tolist(), np.floor(clock).tolist(), strict=True))
    for chain in chains:
        replayed = {(p, s) for p, s in {seconds[f] for f in chain} & covered if (p, s - 1) in covered}
        kept += [frame for frame in chain if seconds[frame] not in replayed]
        if len(chain) > 1:
            covered.update(seconds[frame] for frame in chain)
    return np.array(kept)
