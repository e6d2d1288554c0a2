"""A scene is one instant of a game. This is its file format, and the batch of arrays that models read."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta

from qball import court
from qball.arrays import Batch
from qball.errors import InputError

FORMAT = 1
MAX_FILE_BYTES = 64 * 2**20  # some 20,000 scenes with full paths
MAX_SPEED = 60.0  # ft/s along one axis: twice a sprint
# The coarsest tracking has a frame every 0.52 s. Sampling all tracking at that beat makes it look alike.
BEAT_SECONDS = 0.52
LAGS = np.round(np.arange(9) * BEAT_SECONDS, 2)
TEAMMATES = np.array([[slot for slot in range(5) if slot != handler] for handler in range(5)])
HANDLER_FIRST = np.array([[handler, *TEAMMATES[handler], *range(5, 10)] for handler in range(5)])

CourtX = Annotated[float, Meta(ge=-court.OUT_OF_BOUNDS_MARGIN, le=court.LENGTH + court.OUT_OF_BOUNDS_MARGIN)]
CourtY = Annotated[float, Meta(ge=-court.OUT_OF_BOUNDS_MARGIN, le=court.WIDTH + court.OUT_OF_BOUNDS_MARGIN)]
Height = Annotated[float, Meta(ge=-5, le=60)]
_Past = Annotated[float, Meta(ge=-400, le=400)]  # a dragged path may trail far off the court
_Ago = Annotated[float, Meta(ge=0, le=720)]
_Speed = Annotated[float, Meta(ge=-MAX_SPEED, le=MAX_SPEED)]
_Id = Annotated[int, Meta(ge=0, lt=2**31)]
_Points = Meta(max_length=1000)


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Unknown fields are refused, because a misspelt one would silently change the numbers."""


_Checked = TypeVar("_Checked", bound=Record)


class _Moving(Record, frozen=True, kw_only=True):
    x: CourtX
    y: CourtY
    vx: _Speed | None = None
    vy: _Speed | None = None

    def __post_init__(self) -> None:
        if (self.vx is None) != (self.vy is None):
            raise ValueError("`vx` and `vy` go together")


class ScenePlayer(_Moving, frozen=True, kw_only=True):
    player_id: _Id | None = None
    path: Annotated[list[tuple[_Ago, _Past, _Past]], _Points] | None = None


class SceneBall(_Moving, frozen=True, kw_only=True):
    z: Height
    path: Annotated[list[tuple[_Ago, _Past, _Past, Height]], _Points] | None = None


_Five = Annotated[list[ScenePlayer], Meta(min_length=5, max_length=5)]


class Scene(Record, frozen=True, kw_only=True):
    """Everything that the models read, in feet, with the attacked rim at `court.RIM`."""

    format: int
    handler: Annotated[int, Meta(ge=0, le=4)]
    held_seconds: _Ago
    shot_clock: Annotated[float, Meta(ge=0, le=24)] | None
    offense: _Five
    defense: _Five
    period: Annotated[int, Meta(ge=1, le=20)] | None = None
    game_clock: _Ago | None = None
    offense_team_id: _Id | None = None
    defense_team_id: _Id | None = None
    ball: SceneBall | None = None

    def __post_init__(self) -> None:
        if self.format != FORMAT:
            raise ValueError(f"`format` must be {FORMAT}")


def to_scene(data: Any, where: str = "The scene") -> Scene:
    """Check one scene given as plain dicts and lists."""
    return data if isinstance(data, Scene) else checked(data, Scene, FORMAT, where)


def checked(data: Any, record: type[_Checked], newest_format: int, where: str) -> _Checked:
    """Plain dicts and lists as a `record`, or an error that names the field at fault."""
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > newest_format:
        raise InputError(f"{where} has `format` {data['format']}, from a newer Q-Ball: upgrade to open it.")
    try:
        return msgspec.convert(data, record, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{where} is not valid: {error}.".replace("`$.", "`")) from None


def to_scenes(data: Any, where: str = "The scene") -> Scene | list[Scene]:
    """Check one scene or a list of them, keeping that form."""
    if isinstance(data, list):
        return [to_scene(item, f"{where} (item {index})") for index, item in enumerate(data)]
    return to_scene(data, where)


def decode_scenes(content: bytes, name: str = "The scene file") -> Scene | list[Scene]:
    """Read the content of a scene file."""
    return to_scenes(decode_json(content, name, "scene", MAX_FILE_BYTES), name)


def decode_json(content: bytes, name: str, kind: str, max_bytes: int) -> Any:
    if len(content) > max_bytes:
        raise InputError(f"{name} is over the limit of {max_bytes >> 20} MB for a {kind} file.")

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            repeated = Counter(field for field, _ in pairs).most_common(1)[0][0]
            raise InputError(f"{name} has `{repeated:.40}` twice in one place.")
        return fields

    try:
        return json.loads(content, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON: {error}.") from None


def encode_scenes(scenes: Scene | list[Scene]) -> bytes:
    """The content of a scene file."""
    return msgspec.json.format(msgspec.json.encode(scenes), indent=0)


@dataclass(frozen=True)
class Scenes(Batch):
    """A batch of b scenes. Axis 1 of a history follows `LAGS`, so index 0 is now. Unknown is NaN, or id 0."""

    players: np.ndarray  # (b, lags, 10, 2) float32: the offense, then the defense
    ball: np.ndarray  # (b, lags, 3) float32
    player_ids: np.ndarray  # (b, 10) int64
    team_ids: np.ndarray  # (b, 2) int64: offense, defense
    handler: np.ndarray  # (b,) int64
    held_seconds: np.ndarray  # (b,) float32
    shot_clock: np.ndarray  # (b,) float32
    game_clock: np.ndarray  # (b,) float32
    period: np.ndarray  # (b,) float32

    @property
    def spots(self) -> np.ndarray:
        """(b, 10) complex: where everyone is now."""
        return court.spots_of(self.players[:, 0])

    @property
    def handler_xy(self) -> np.ndarray:
        """(b, 2)"""
        return self.players[np.arange(len(self)), 0, self.handler]

    @property
    def attacker_ids(self) -> np.ndarray:
        """(b, 5) the handler's id, then his teammates' in the order of the pass options."""
        return np.take_along_axis(self.player_ids, HANDLER_FIRST[self.handler, :5], axis=1)

    @classmethod
    def of(cls, scenes: Sequence[Scene]) -> Scenes:
        players = np.full((len(scenes), len(LAGS), 10, 2), np.nan, np.float32)
        ball = np.full((len(scenes), len(LAGS), 3), np.nan, np.float32)
        for row, scene in enumerate(scenes):
            for slot, player in enumerate(scene.offense + scene.defense):
                players[row, :, slot] = _history(player, (player.x, player.y))
            if scene.ball is not None:
                ball[row] = _history(scene.ball, (scene.ball.x, scene.ball.y, scene.ball.z))
        ids = [[player.player_id or 0 for player in s.offense + s.defense] for s in scenes]
        teams = [[s.offense_team_id or 0, s.defense_team_id or 0] for s in scenes]
        return cls(
            players=players,
            ball=ball,
            player_ids=np.array(ids, np.int64).reshape(-1, 10),
            team_ids=np.array(teams, np.int64).reshape(-1, 2),
            handler=np.array([s.handler for s in scenes], np.int64),
            held_seconds=np.array([s.held_seconds for s in scenes], np.float32),
            shot_clock=np.array([s.shot_clock for s in scenes], np.float32),
            game_clock=np.array([s.game_clock for s in scenes], np.float32),
            period=np.array([s.period for s in scenes], np.float32),
        )

    def scene(self, row: int) -> Scene:
        """One row as a `Scene`, which gets the same scores."""
        ten = []
        for slot, player_id in enumerate(self.player_ids[row].tolist()):
            (x, y), path = _now_and_path(self.players[row, :, slot])
            ten.append(ScenePlayer(player_id=player_id or None, x=x, y=y, path=path))
        ball = None
        if np.isfinite(self.ball[row, 0]).all():
            (x, y, z), path = _now_and_path(self.ball[row])
            ball = SceneBall(x=x, y=y, z=z, path=path)
        period = _plain(self.period[row])
        return Scene(
            format=FORMAT,
            handler=int(self.handler[row]),
            held_seconds=_plain(self.held_seconds[row]) or 0.0,
            shot_clock=_plain(self.shot_clock[row]),
            offense=ten[:5],
            defense=ten[5:],
            period=None if period is None else int(period),
            game_clock=_plain(self.game_clock[row]),
            offense_team_id=int(self.team_ids[row, 0]) or None,
            defense_team_id=int(self.team_ids[row, 1]) or None,
            ball=ball,
        )


def _history(mover: ScenePlayer | SceneBall, now: tuple[float, ...]) -> np.ndarray:
    """(lags, len(now)) positions at `LAGS`, NaN where the scene does not say."""
    past = sorted(point for point in mover.path or () if point[0] > 0)
    if not past and mover.vx is not None and mover.vy is not None:
        velocity = (mover.vx, mover.vy, 0.0)[: len(now)]
        return np.asarray(now) - LAGS[:, None] * velocity
    points = np.array([(0.0, *now), *past])
    if past and points[-1, 0] < BEAT_SECONDS:  # a short path still gives a velocity
        oldest = points[0] + (points[-1] - points[0]) * BEAT_SECONDS / max(points[-1, 0], 0.01)
        points = np.vstack([points, [BEAT_SECONDS, *oldest[1:]]])
    return np.column_stack([np.interp(LAGS, points[:, 0], axis, right=np.nan) for axis in points[:, 1:].T])


def _now_and_path(history: np.ndarray) -> tuple[list[float], Any]:
    now, *past = history.astype(np.float64).round(3).tolist()
    path = [(lag, *point) for lag, point in zip(LAGS[1:].tolist(), past, strict=True) if point[0] == point[0]]
    return now, path or None


def _plain(value: np.floating) -> float | None:
    return None if np.isnan(value) else round(float(value), 3)
