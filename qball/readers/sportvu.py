"""Raw SportVU JSON: a whole game of overlapping events, or the response for a single event."""

import datetime
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qball import league
from qball.errors import InputError
from qball.game import Game, Player, Team
from qball.readers.catalogue import listed_date
from qball.readers.raw_tracking import MAX_PERIOD, RawTracking, check_frame_count
from qball.readers.timeline import build_game

_BATCH = 5_000  # moments parsed at once: some 2 MB of text
_THREADS = 2  # a third of a batch's work holds the GIL, so more would mostly wait
_WIDTH = 5  # period, unix_ms, game_clock, shot_clock, null; then rows of team_id, player_id, x, y, z
_MALFORMED = "one of its moments is malformed: {}. Each is five values, then rows of five numbers."
_LATEST_MS = 1e14
_BREAK_MS = 130_000  # between periods


class _Player(msgspec.Struct, gc=False):
    playerid: int
    firstname: str | None = None
    lastname: str | None = None
    jersey: str | int | None = None
    position: str | None = None


class _Team(msgspec.Struct):
    teamid: int
    name: str | None = None
    abbreviation: str | None = None
    players: list[_Player] = []


class Event(msgspec.Struct):
    """`moments` is SportVU's word for frames. They stay unparsed, because two in three are repeats."""

    home: _Team | None = None
    visitor: _Team | None = None
    moments: list[msgspec.Raw] | None = None


class Response(Event):
    """A whole game has `events`. The response for a single event has that event's fields."""

    gameid: str | float | None = None
    gamedate: str | None = None
    events: list[Event] | None = None


def read(response: Response) -> Game:
    events = [response] if response.events is None else response.events
    if response.gameid is None:
        raise InputError("it has no `gameid`.")
    game_id = league.game_id_of(response.gameid)
    count = sum(len(event.moments or ()) for event in events)
    if not count:
        raise InputError(f"game {game_id} has no tracking in it: {len(events)} events, but no moments.")
    sides = next(((e.home, e.visitor) for e in events if e.home and e.visitor), None)
    if sides is None or sides[0].teamid == sides[1].teamid:
        raise InputError("it does not name a home and a visiting team.")
    every = [moment for event in events for moment in event.moments or ()]
    distinct = list({hash(bytes(moment)): moment for moment in every}.values())  # views: no copy is kept
    check_frame_count(len(distinct))
    roster = {
        player.playerid: _player(player, side.teamid)
        for side in sides
        for player in side.players
        if 0 < player.playerid <= league.MAX_ID
    }
    teams = (_team(sides[0]), _team(sides[1]))
    date = _date(response.gamedate) or listed_date(game_id, teams)
    return build_game(game_id, date, teams, roster, _raw_tracking(distinct), count)


def _raw_tracking(moments: list[msgspec.Raw]) -> RawTracking:
    """One frame for each timestamp, so a ball-only and a players-only moment at one time are joined."""
    batches = (moments[start : start + _BATCH] for start in range(0, len(moments), _BATCH))
    with ThreadPoolExecutor(_THREADS) as threads:
        heads, sizes, table = map(np.concatenate, zip(*threads.map(_numbers, batches), strict=True))
    period, unix_ms, game_clock, shot_clock, _ = heads.T
    dated = (unix_ms >= 0) & (unix_ms < _LATEST_MS) & (period >= 1) & (period <= MAX_PERIOD)
    # By period first, in case the wall clock was set back between two of them.
    stamps, frame = np.unique(
        np.where(dated, period.round() * _LATEST_MS + unix_ms.round(), 0), return_inverse=True
    )
    steps_ms = np.diff(stamps % _LATEST_MS)
    fullest = np.empty(len(stamps), np.intp)  # of two moments at one time, the one with the players is right
    by_size = np.argsort(sizes, kind="stable")
    fullest[frame[by_size]] = by_size
    return RawTracking(
        period=np.where(dated, period, np.nan)[fullest],
        wall_seconds=np.r_[0, np.cumsum(np.where(steps_ms > 0, steps_ms, _BREAK_MS))] / 1000,
        game_clock=game_clock[fullest],
        shot_clock=shot_clock[fullest],
        frame=np.repeat(frame, sizes),
        team_id=table[:, 0],
        player_id=table[:, 1],
        xyz=table[:, 2:],
    )


def _numbers(moments: list[msgspec.Raw]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The (m, 5) heads of moments, how many rows each has, and those (r, 5) rows.

    Without their brackets, moments are one list of numbers, which Arrow reads with no Python object for
    each. These kernels work in order, unlike its CSV reader, so timing cannot change the result.
    An infinity, which JSON cannot hold, marks where each moment ends.
    """
    text = b",inf,".join([*moments, b""]).translate(None, delete=b'[]" \t\r\n').replace(b"null", b"nan")
    cells = pc.split_pattern(pa.array([text], pa.large_binary()), ",").flatten()
    try:
        values = cells.filter(pc.not_equal(cells, b"")).cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid as error:
        raise InputError(_MALFORMED.format(str(error)[:100])) from error
    ends = np.flatnonzero(np.isinf(values))
    lengths = np.diff(ends, prepend=-1) - 1
    null_rows = (lengths == _WIDTH + 1) & np.isnan(values[ends - 1])
    if len(ends) != len(moments):
        raise InputError(_MALFORMED.format("it holds an infinite number"))
    if (wrong := (lengths < _WIDTH) | (lengths % _WIDTH != null_rows)).any():
        start = bytes(moments[wrong.argmax()])[:50].decode(errors="replace")
        raise InputError(_MALFORMED.format(f"“{start}” has {lengths[wrong.argmax()]} values"))
    heads = (ends - lengths)[:, None] + np.arange(_WIDTH)
    in_rows = np.ones(len(values), bool)
    in_rows[heads] = in_rows[ends] = in_rows[ends[null_rows] - 1] = False
    return values[heads], lengths // _WIDTH - 1, values[in_rows].reshape(-1, _WIDTH)


def _team(side: _Team) -> Team:
    if not 0 < side.teamid <= league.MAX_ID:
        raise InputError(f"{str(side.teamid)[:20]} is not a team id.")
    known = league.team(side.teamid)
    return Team(side.teamid, side.abbreviation or known.abbreviation, side.name or known.name)


def _player(player: _Player, team_id: int) -> Player:
    name = f"{player.firstname or ''} {player.lastname or ''}".strip() or league.unnamed(player.playerid)
    jersey = "" if player.jersey is None else str(player.jersey)
    return Player(player.playerid, name, team_id, jersey, league.position_of(player.position or ""))


def _date(text: str | None) -> str:
    try:
        return datetime.date.fromisoformat((text or "")[:10]).isoformat()
    except ValueError:
        return ""
