"""The flat CSV: a row for each player or ball in each frame, with no wall clock, names or home team."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from qball import league
from qball.errors import InputError
from qball.game import Game, Team
from qball.readers.catalogue import listed_date, shipped_games
from qball.readers.flat_order import check_order, in_frames, time_order
from qball.readers.raw_tracking import BALL, RawTracking
from qball.readers.tables import Columns, Layout, each_game
from qball.readers.timeline import build_game

LAYOUT = Layout(
    "flat tracking",
    whole=("team_id", "player_id", "quarter", "game_id", "event_id"),
    decimal=("x_loc", "y_loc", "radius", "game_clock", "shot_clock"),
    optional=("game_id", "event_id", "shot_clock"),
)
# The `_converted` files change the units of x_loc and y_loc, and keep the feet in two more columns.
CONVERTED_LAYOUT = replace(LAYOUT, decimal=("x_loc_original", "y_loc_original", *LAYOUT.decimal[2:]))

_STRAY_TEAM_SHARE = 0.05


def read(columns: Columns) -> Iterator[Game | InputError]:
    return each_game(columns, "game_id", _read_game)


def _read_game(game_id: str, rows: Columns) -> Game:
    listed = shipped_games().get(game_id)
    teams = _teams(rows, listed.home if listed else "")
    raw, event = _raw_tracking(rows)
    ordered = raw.take(time_order(raw, event))
    game = build_game(game_id, listed_date(game_id, teams), teams, {}, ordered, len(raw.period))
    check_order(game.tracking)
    return game


def _teams(rows: Columns, home: str) -> tuple[Team, Team]:
    """SportVU lists the home team first. The catalogue, and later the play-by-play, override that."""
    of_players = rows["team_id"][(rows["team_id"] > 0) & (rows["team_id"] <= league.MAX_ID)]
    if (rows["player_id"] == BALL).all():
        raise InputError("it holds only the ball, and no positions of players; save it with every row.")
    ids, first, counts = np.unique(of_players, return_index=True, return_counts=True)
    real = counts > _STRAY_TEAM_SHARE * len(of_players)
    if real.sum() != 2:
        raise InputError(
            f"a game needs two team ids and it has {real.sum()}; "
            "its rows may have been filtered, or a spreadsheet may have rounded them."
        )
    one, other = (league.team(int(team_id)) for team_id in ids[real][np.argsort(first[real])])
    return (other, one) if other.abbreviation == home else (one, other)


def _raw_tracking(rows: Columns) -> tuple[RawTracking, np.ndarray]:
    """Frames in the order of the file, including repeats, and the event of each."""
    rows, starts = in_frames(rows)
    x, y = (rows.get(f"{axis}_loc_original", rows.get(f"{axis}_loc")) for axis in "xy")
    raw = RawTracking(
        period=rows["quarter"][starts],
        wall_seconds=None,
        game_clock=rows["game_clock"][starts],
        shot_clock=rows["shot_clock"][starts],
        frame=np.repeat(np.arange(len(starts)), np.diff(np.r_[starts, len(rows["quarter"])])),
        team_id=rows["team_id"],
        player_id=rows["player_id"],
        xyz=np.column_stack([np.asarray(x), np.asarray(y), rows["radius"]]),
    )
    return raw, np.nan_to_num(rows["event_id"][starts])
