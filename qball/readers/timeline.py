"""Build a game from raw tracking: ten players in fixed slots, short gaps bridged, long ones cut."""

from dataclasses import dataclass

import numpy as np

from qball import court, league
from qball.errors import InputError
from qball.game import Game, Player, Team, Tracking
from qball.league import OVERTIME_SECONDS, PERIOD_SECONDS, REGULAR_PERIODS
from qball.readers import clocks
from qball.readers.raw_tracking import BALL, MAX_PERIOD, RawTracking, check_feet, near_court

# A straight line is a fair guess for this long, or for one lost frame of coarse tracking.
BRIDGE_SECONDS = 0.5
MAX_PLAYERS = 100  # a game has at most 30
_BALL_HEIGHT_FEET = (-5.0, 60.0)
_LEAST_ARC_FEET, _SURELY_A_SHOT_SECONDS = 7.0, 180.0  # in three minutes of play, somebody shoots


@dataclass(frozen=True)
class _Placed:
    """The ball, and each player in his slot, in each of n frames."""

    ball: np.ndarray  # (n, 3), NaN where it is missing
    player_ids: np.ndarray  # (n, 2, 5)
    xy: np.ndarray  # (n, 2, 5, 2)
    ten: np.ndarray  # (n,) five a side
    bridged: np.ndarray  # (n,) some position is filled in
    team_of: dict[int, int]


def build_game(
    game_id: str, date: str, teams: tuple[Team, Team], roster: dict[int, Player], raw: RawTracking, read: int
) -> Game:
    """`read` is how many frames the file held, counting repeats."""
    distinct = len(raw.period)
    timed = (raw.period >= 1) & (raw.period <= MAX_PERIOD) & (raw.game_clock >= 0)
    timed &= raw.game_clock <= PERIOD_SECONDS + clocks.JUMP_SECONDS
    if not timed.any():
        raise InputError("none of its frames has a period and a game clock from 0 to 720 seconds.")
    if not timed.all():
        raw = raw.take(np.flatnonzero(timed))
    check_feet(raw.xyz[raw.player_id != BALL, :2][:: 1 + len(raw.frame) // 50_000])

    period = raw.period.astype(np.int8)
    clock = clocks.repair_clock(period, np.minimum(raw.game_clock, PERIOD_SECONDS))
    usual = clocks.frame_seconds(clock, raw.wall_seconds)
    if raw.wall_seconds is None:
        time = clocks.time_from_clock(period, clock, usual)
    else:
        time = raw.wall_seconds - raw.wall_seconds[0]
    longest_gap = max(BRIDGE_SECONDS, 2.2 * usual)
    placed = _place(raw, [team.team_id for team in teams], time, longest_gap)
    has_ball = np.isfinite(placed.ball[:, 0])
    keep = placed.ten & has_ball
    if not keep.any():
        lacking = "the ball" if placed.ten.any() else "five players of each team"
        raise InputError(f"none of its frames has {lacking}.")

    repaired = np.abs(clock - raw.game_clock) > clocks.JUMP_SECONDS
    period, clock, time, shot_clock = period[keep], clock[keep], time[keep], raw.shot_clock[keep]
    ball, player_ids, xy = placed.ball[keep], placed.player_ids[keep], placed.xy[keep]
    steps = np.diff(time)
    gap = (steps > longest_gap) | (np.diff(period) != 0) | (np.abs(np.diff(clock)) > clocks.JUMP_SECONDS)
    substitution = (player_ids[1:] != player_ids[:-1]).any(axis=(1, 2))
    jump = _jumps(xy, ball, steps) & ~gap & ~substitution
    stretch = np.r_[0, np.cumsum(gap | substitution | jump)].astype(np.int32)
    trusted = clocks.trusted_shot_clock(shot_clock, clock, stretch).astype(np.float32)
    live = clocks.running(clock, time, stretch)
    tracking = Tracking(period, time, stretch, clock.astype(np.float32), trusted, live, ball, player_ids, xy)
    report = coverage(tracking) | {
        "frames_read": read,
        "frames_repeated": read - distinct,
        "frames_bridged": int((placed.bridged & keep).sum()),
        "frames_without_clock": int((~timed).sum()),
        "frames_without_ten_players": int((~placed.ten).sum()),
        "frames_without_ball": int((placed.ten & ~has_ball).sum()),
        "frames_clock_repaired": int(repaired.sum()),
        "frames_shot_clock_unknown": int(np.isnan(trusted).sum()),
        "frames_shot_clock_stuck": int((np.isnan(trusted) & ~np.isnan(shot_clock)).sum()),
        "jumps_cut": int(jump.sum()),
    }
    if report["tracked_seconds"] > _SURELY_A_SHOT_SECONDS and ball[:, 2].max() < _LEAST_ARC_FEET:
        raise InputError(
            f"its ball never rises above {ball[:, 2].max():.3g}, so its height cannot be in feet."
        )
    return Game(game_id, date, teams, _players(placed.team_of, roster), tracking, report=report)


def coverage(tracking: Tracking) -> dict[str, float]:
    """How fine the tracking is, and how much of the clock of its periods it covers."""
    joined = np.diff(tracking.stretch) == 0
    steps = np.diff(tracking.time)
    periods = np.unique(tracking.period)
    whole = np.where(periods > REGULAR_PERIODS, OVERTIME_SECONDS, PERIOD_SECONDS).sum()
    played = league.elapsed(tracking.period.astype(int), tracking.game_clock.astype(float))
    live = joined & tracking.live[1:] & tracking.live[:-1]
    tracked = min(max(float(np.diff(played)[live].sum()), 0.0), float(whole))
    return {
        "frames": len(tracking),
        "frames_dead": int((~tracking.live).sum()),
        "frame_seconds": round(float(np.median(steps)), 3) if len(steps) else clocks.SPORTVU_FRAME_SECONDS,
        "stretches": int((~joined).sum()) + 1,
        "tracked_seconds": round(tracked, 1),
        "untracked_seconds": round(float(whole) - tracked, 1),
    }


def _place(raw: RawTracking, team_ids: list[int], time: np.ndarray, longest_gap: float) -> _Placed:
    """Players take slots in the order of their ids, so the same five always stand in the same slots."""
    count = len(time)
    usable = near_court(raw.xyz, court.OUT_OF_BOUNDS_MARGIN)
    low, high = _BALL_HEIGHT_FEET
    height = raw.xyz[:, 2]
    rows = np.flatnonzero(usable & (raw.player_id == BALL) & (height >= low) & (height <= high))
    ball = np.full((count, 3), np.nan, np.float32)
    ball[raw.frame[rows]] = raw.xyz[rows]
    bridged = _bridge(ball, time, longest_gap, wanted=np.ones(count, bool))

    player_ids = np.zeros((count, 2, 5), np.int32)
    xy = np.zeros((count, 2, 5, 2), np.float32)
    ten = np.ones(count, bool)
    team_of: dict[int, int] = {}
    usable &= (raw.player_id > 0) & (raw.player_id <= league.MAX_ID)
    for side, team_id in enumerate(team_ids):
        rows = np.flatnonzero(usable & (raw.team_id == team_id))
        who = raw.player_id[rows]
        ids = np.unique(who)
        if len(ids) > MAX_PLAYERS // 2:
            raise InputError(f"it has {len(ids):,} different players on one team.")
        paths = np.full((len(ids), count, 2), np.nan, np.float32)
        paths[np.searchsorted(ids, who), raw.frame[rows]] = raw.xyz[rows, :2]
        short = np.isfinite(paths[..., 0]).sum(axis=0) < 5
        slot = np.zeros(count, np.intp)
        for player_id, path in zip(ids.astype(int).tolist(), paths, strict=True):
            bridged |= _bridge(path, time, longest_gap, wanted=short)
            present = np.isfinite(path[:, 0])
            frames = np.flatnonzero(present & (slot < 5))
            player_ids[frames, side, slot[frames]] = player_id
            xy[frames, side, slot[frames]] = path[frames]
            slot += present
            team_of[player_id] = team_id
        ten &= slot == 5
    return _Placed(ball, player_ids, xy, ten, bridged, team_of)


def _bridge(path: np.ndarray, time: np.ndarray, longest_gap: float, wanted: np.ndarray) -> np.ndarray:
    """Fill the short gaps in an (n, axes) path along straight lines, in place. Returns where."""
    present = np.isfinite(path[:, 0])
    filled = np.zeros(len(path), bool)
    known, missing = np.flatnonzero(present), np.flatnonzero(~present & wanted)
    after = np.searchsorted(known, missing)
    inside = (after > 0) & (after < len(known))
    missing, before, after = missing[inside], known[after[inside] - 1], known[after[inside]]
    span = time[after] - time[before]
    guess = path[before] + (path[after] - path[before]) * ((time[missing] - time[before]) / span)[:, None]
    # Do not bridge an impossible move, which would hide it from `_jumps`.
    reach = league.farthest_move(span, ball=path.shape[1] == 3)
    short = (span <= longest_gap) & (np.linalg.norm(path[after] - path[before], axis=1) <= reach)
    path[missing[short]] = guess[short]
    filled[missing[short]] = True
    return filled


def _jumps(xy: np.ndarray, ball: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """(n - 1,) whether someone, or the ball, moves impossibly far from one frame to the next."""
    moves = np.diff(xy, axis=0).reshape(-1, 10, 2)
    farthest = np.sqrt((moves[..., 0] ** 2 + moves[..., 1] ** 2).max(axis=1))
    flight = np.linalg.norm(np.diff(ball, axis=0), axis=1)
    ran_too_far = farthest > league.farthest_move(steps, ball=False)
    return ran_too_far | (flight > league.farthest_move(steps, ball=True))


def _players(team_of: dict[int, int], roster: dict[int, Player]) -> dict[int, Player]:
    """The file's roster and everyone tracked, completed from what is known of the league."""
    tracked = {id_: Player(id_, league.unnamed(id_), team_id) for id_, team_id in team_of.items()}
    return {
        id_: league.completed(player, league.known_player(id_, player.team_id))
        for id_, player in sorted((tracked | roster).items())
    }
