"""Encode a game and its labels as the Parquet parts of a stored game, and decode them."""

import math
from collections.abc import Mapping
from zipfile import ZipFile

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from qball.game import HOME, LABEL_TABLES, Game, Plays, Tracking
from qball.library import stored
from qball.library.stored import GameInfo
from qball.readers.logs import migrate_stored_log
from qball.readers.timeline import coverage

_REPAIRED_SINCE = 4  # games with older labels were stored without today's repairs of the log
_TRACKING_ARRAYS = ("period", "time", "stretch", "game_clock", "shot_clock", "live")
_LABEL_ARRAYS = ("possession", "handler", "held_seconds", "next_action", "half_court", "helper")
_DEFENDERS = [f"defender_{slot}" for slot in range(5)]
_SLOTS = [f"{side}_{slot}" for side in ("home", "away") for slot in range(5)]
# The arrays with more than one value a frame: the shape of that, and a column for each.
_SPREAD = {
    "ball": ((3,), ["ball_x", "ball_y", "ball_z"]),
    "player_ids": ((2, 5), [f"{slot}_id" for slot in _SLOTS]),
    "xy": ((2, 5, 2), [f"{slot}_{axis}" for slot in _SLOTS for axis in "xy"]),
}


def encode(game: Game, plays: Plays) -> tuple[GameInfo, dict[str, bytes]]:
    tracking = game.tracking
    arrays = {name: getattr(tracking, name) for name in _TRACKING_ARRAYS}
    for name, (_, names) in _SPREAD.items():
        arrays |= zip(names, getattr(tracking, name).reshape(len(tracking), -1).T, strict=True)
    labels = {name: getattr(plays, name) for name in _LABEL_ARRAYS}
    labels |= zip(_DEFENDERS, plays.defenders.T, strict=True)
    tables = {"tracking": pa.table(arrays), "labels": pa.table(labels)}
    frames = {name: getattr(plays, name) for name in LABEL_TABLES} | {"play_by_play": game.play_by_play}
    for name, frame in frames.items():
        if frame is not None:
            tables[name] = pa.Table.from_pandas(frame, preserve_index=False)
    parts = {stored.PLAYERS: msgspec.json.encode(list(game.players.values()))}
    parts |= {f"{name}.parquet": _parquet(table) for name, table in tables.items()}
    covered = coverage(tracking)
    info = GameInfo(
        game_id=game.game_id,
        date=game.date,
        teams=game.teams,
        frame_seconds=covered["frame_seconds"],
        tracked_seconds=covered["tracked_seconds"],
        periods=tuple(np.unique(tracking.period).tolist()),
        has_play_by_play=game.play_by_play is not None,
        possessions=len(plays.possessions),
        scripted=game.scripted,
        reading_report=_plain(game.report | covered),
        labels_report=_plain(plays.report),
    )
    return stored.with_revision(info, parts), parts


def read_game(info: GameInfo, parts: ZipFile) -> Game:
    table = _table(parts, "tracking")
    arrays = {name: table[name].to_numpy().copy() for name in _TRACKING_ARRAYS}
    for name, (shape, names) in _SPREAD.items():
        arrays[name] = np.array([table[column].to_numpy() for column in names]).T.copy().reshape(-1, *shape)
    return Game(
        game_id=info.game_id,
        date=info.date,
        teams=info.teams,
        players=stored.read_players(parts),
        tracking=Tracking(**arrays),
        play_by_play=_read_play_by_play(info, parts) if info.has_play_by_play else None,
        scripted=info.scripted,
        report=_floats(info.reading_report),
    )


def read_plays(info: GameInfo, parts: ZipFile) -> Plays:
    labels = _table(parts, "labels")
    return Plays(
        **{name: labels[name].to_numpy().copy() for name in _LABEL_ARRAYS},
        defenders=np.column_stack([labels[name].to_numpy() for name in _DEFENDERS]),
        **{name: read_table(parts, name) for name in LABEL_TABLES},
        report=_floats(info.labels_report),
    )


def read_table(parts: ZipFile, name: str) -> pd.DataFrame:
    return _table(parts, name).to_pandas(use_threads=False)


def _read_play_by_play(info: GameInfo, parts: ZipFile) -> pd.DataFrame:
    log = read_table(parts, "play_by_play")
    if info.labels_version < _REPAIRED_SINCE:
        return migrate_stored_log(log, info.teams[HOME].team_id)
    return log


def _table(parts: ZipFile, name: str) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(parts.read(f"{name}.parquet"))).read(use_threads=False)


def _parquet(table: pa.Table) -> bytes:
    """Positions change little from frame to frame, and compress far better with byte-stream split."""
    floats = [field.name for field in table.schema if pa.types.is_floating(field.type)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_byte_stream_split=floats,
        use_dictionary=[name for name in table.column_names if name not in floats],
        write_statistics=False,
    )
    return sink.getvalue().to_pybytes()


def _plain(report: Mapping[str, float]) -> dict[str, int | float | None]:
    """JSON has no NaN."""
    return {
        name: np.asarray(value).item() if math.isfinite(value) else None for name, value in report.items()
    }


def _floats(report: Mapping[str, float | None]) -> dict[str, float]:
    return {name: math.nan if value is None else value for name, value in report.items()}
