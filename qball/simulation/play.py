"""A play is a scene and what the offense does from it. This is its file format, and its limits."""

from __future__ import annotations

from itertools import pairwise
from typing import Annotated, Any, Literal, get_args

import msgspec
import numpy as np
from msgspec import Meta

from qball import court
from qball.errors import InputError
from qball.league import farthest_move
from qball.scene import BEAT_SECONDS, CourtX, CourtY, Height, Record, Scene, checked, decode_json

FORMAT = 1
MAX_FILE_BYTES = 64 * 2**20
MAX_PLAYS = 2000
MAX_SECONDS = 30.0  # a whole shot clock, after an inbound
MAX_ROUTE_POINTS = 1000  # that long at 25 frames a second, and some to spare
MAX_PASSES = 30
DEFAULT_RUNS, MAX_RUNS = 200, 2000
MAX_TOTAL_RUNS = MAX_PLAYS * DEFAULT_RUNS
MAX_SEED = 2**32 - 1

Coverage = Literal["drop", "switch", "trap"]
COVERAGES: tuple[Coverage, ...] = get_args(Coverage)
BALL = "ball"
PLAYER_ROUTES = tuple(f"{side}:{slot}" for side in ("offense", "defense") for slot in range(5))
# ft/s over a beat. Points close together may each be off by the cameras' jitter, which must not add up.
# Real tracking has glides of 45 ft/s, where it corrects a mistake.
_TOP_SUSTAINED_SPEED, _TOP_BALL_SPEED = 60.0, 160.0
_SKIP_FEET = 10.0  # a tracked player can be moved this far between two frames
INBOUNDER_FEET = 0.5

_Time = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
_Points = Meta(min_length=1, max_length=MAX_ROUTE_POINTS)
_PlayerRoute = Annotated[list[tuple[_Time, CourtX, CourtY]], _Points]
_BallRoute = Annotated[list[tuple[_Time, CourtX, CourtY, Height]], _Points]


class Pass(Record, frozen=True, kw_only=True):
    at: _Time
    to: Annotated[int, Meta(ge=0, le=4)]


class Play(Record, frozen=True, kw_only=True):
    """Times are seconds from the scene. Whatever is left out, the model decides. `to_play` checks one."""

    format: int
    scene: Scene
    seconds: Annotated[float, Meta(gt=0, le=MAX_SECONDS)] | None = None
    # By `PLAYER_ROUTES`: (seconds, x, y) points; by `BALL`: (seconds, x, y, z)
    routes: dict[str, Any] = msgspec.field(default_factory=dict)
    passes: Annotated[list[Pass], Meta(max_length=MAX_PASSES)] = msgspec.field(default_factory=list)
    shot_at: _Time | None = None
    hold_until: _Time | None = None  # the model chooses no pass or shot before this
    coverage: Coverage | None = None
    name: Annotated[str, Meta(max_length=200)] = ""
    drawing: dict[str, Any] | None = None  # the Draw page's own steps; the simulation does not read them

    @property
    def given_seconds(self) -> float:
        """Its `seconds`, or else the last time that it names."""
        ends = [route[-1][0] for route in self.routes.values()] + [each.at for each in self.passes]
        return self.seconds or max(self.shot_at or 0.0, self.hold_until or 0.0, *ends)

    @property
    def routes_every_attacker(self) -> bool:
        return all(name in self.routes for name in PLAYER_ROUTES[:5])

    def points(self, name: str) -> np.ndarray:
        """(n, 3), or (n, 4) for the ball: a route from time 0, where it starts at the scene's own spot."""
        start: list[tuple[float, ...]]
        if name == BALL:
            ball = self.scene.ball
            start = [] if ball is None else [(0.0, ball.x, ball.y, ball.z)]
        else:
            player = (self.scene.offense + self.scene.defense)[PLAYER_ROUTES.index(name)]
            start = [(0.0, player.x, player.y)]
        return np.array([*start, *self.routes.get(name, ())], float)

    def along(self, name: str, seconds: np.ndarray | float) -> np.ndarray:
        """(..., 2 or 3) where a route is at these times: straight between its points, and still after."""
        points = self.points(name)
        return np.stack([np.interp(seconds, points[:, 0], axis) for axis in points[:, 1:].T], axis=-1)


def to_play(data: Any, where: str = "The play") -> Play:
    """Check one play, given as a `Play` or as plain dicts and lists."""
    if isinstance(data, Play):
        data = msgspec.structs.asdict(data) | {"passes": msgspec.to_builtins(data.passes)}
    if isinstance(data, dict):  # a null is a field left out, as programs often write it
        data = {name: value for name, value in data.items() if value is not None}
        if data.get("coverage", COVERAGES[0]) not in COVERAGES:
            raise InputError(f"{where} is not valid: `coverage` must be {', '.join(COVERAGES)} or null.")
    play = checked(data, Play, FORMAT, where)
    try:
        play = msgspec.structs.replace(
            play, routes={name: _route(name, r) for name, r in play.routes.items()}
        )
        _check(play)
    except ValueError as error:
        raise InputError(f"{where} is not valid: {error}.") from None
    return play


def to_plays(data: Any, where: str = "The play") -> Play | list[Play]:
    """Check one play or a list of them, keeping that form."""
    if not isinstance(data, list):
        return to_play(data, where)
    if len(data) > MAX_PLAYS:
        raise InputError(f"{where} lists {len(data):,} plays, over the limit of {MAX_PLAYS:,}.")
    return [to_play(item, f"{where} (item {index})") for index, item in enumerate(data)]


def decode_plays(content: bytes, name: str = "The play file") -> Play | list[Play]:
    """Read the content of a play file."""
    return to_plays(decode_json(content, name, "play", MAX_FILE_BYTES), name)


def encode_plays(plays: Play | list[Play]) -> bytes:
    """The content of a play file."""
    return msgspec.json.format(msgspec.json.encode(plays), indent=0)


def check_runs(runs: int, seed: int, plays: int = 1) -> None:
    """Refuse more work than the limits allow, before any of it is done."""
    for name, value, least, most in (("runs", runs, 1, MAX_RUNS), ("seed", seed, 0, MAX_SEED)):
        if not isinstance(value, int | np.integer) or not least <= value <= most:
            raise InputError(f"`{name}` must be a whole number from {least} to {most:,}, not {value!r:.40}.")
    if runs * plays > MAX_TOTAL_RUNS:
        raise InputError(
            f"{runs:,} `runs` of {plays:,} plays is over the limit of {MAX_TOTAL_RUNS:,} in all."
        )


def _route(name: str, points: Any) -> list[tuple[float, ...]]:
    if name != BALL and name not in PLAYER_ROUTES:
        raise ValueError(f"`routes` has {name!r:.40}, which is not offense:0 to 4, defense:0 to 4, or ball")
    points = points.tolist() if isinstance(points, np.ndarray) else points
    try:
        return msgspec.convert(points, _BallRoute if name == BALL else _PlayerRoute, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, point = str(error).partition(" - at `$")
        raise ValueError(f"{problem} - at `routes.{name}{point or '`'}") from None


def _check(play: Play) -> None:
    if play.format != FORMAT:
        raise ValueError(f"`format` must be {FORMAT}")
    for name in play.routes:
        _check_route(play, name)
    if BALL in play.routes and (play.passes or play.shot_at is not None):
        raise ValueError("`routes.ball` stands in for `passes` and `shot_at`, so give one or the other")
    releases = [(f"passes[{index}].at", each.at) for index, each in enumerate(play.passes)]
    releases += [] if play.shot_at is None else [("shot_at", play.shot_at)]
    for (earlier, before), (field, at) in pairwise(releases):
        if at <= before:
            raise ValueError(f"`{field}` is {at:g}, but must come after `{earlier}`, which is {before:g}")
    for field, at in releases:
        if at > play.given_seconds:
            raise ValueError(f"`{field}` is {at:g}, after the play's end: `seconds` is {play.seconds:g}")
    holder = play.scene.handler
    for index, each in enumerate(play.passes):
        if each.to == holder:
            raise ValueError(f"`passes[{index}].to` is {holder}, who has the ball and cannot pass to himself")
        if index + 1 < len(releases):
            _check_caught(play, holder, each, *releases[index + 1])
        holder = each.to
    if play.shot_at is not None and not play.passes and is_inbound(play.scene):
        raise ValueError("`shot_at` needs a pass first, because the handler is out of bounds")


def _check_route(play: Play, name: str) -> None:
    times = np.array([point[0] for point in play.routes[name]])
    if (unordered := np.flatnonzero(np.diff(times) <= 0)).size:
        raise ValueError(f"the times of `routes.{name}` must rise, but point {unordered[0] + 1} does not")
    points = play.points(name)
    seconds, feet = np.diff(points[:, 0]), np.linalg.norm(np.diff(points[:, 1:], axis=0), axis=1)
    # The cameras lose the ball and find it far away, so only its moves over a whole beat are checked.
    too_fast = (feet > np.maximum(farthest_move(seconds, ball=False), _SKIP_FEET)) & (name != BALL)
    if not too_fast.any():
        seconds = np.full(len(feet), BEAT_SECONDS)
        feet = np.linalg.norm(points[1:, 1:] - play.along(name, points[1:, 0] - BEAT_SECONDS), axis=1)
        too_fast = feet > (_TOP_BALL_SPEED if name == BALL else _TOP_SUSTAINED_SPEED) * BEAT_SECONDS
    if too_fast.any():
        at = too_fast.argmax()
        raise ValueError(
            f"`routes.{name}` covers {feet[at]:.0f} ft in the {seconds[at]:.2g} s before "
            f"{points[at + 1, 0]:g} s, faster than {'any pass' if name == BALL else 'a sprint'}"
        )


def _check_caught(play: Play, passer: int, thrown: Pass, field: str, at: float) -> None:
    """A pass is hurried to arrive for the next release, but no faster than a ball can fly."""
    names = PLAYER_ROUTES[passer], PLAYER_ROUTES[thrown.to]
    feet = float(np.linalg.norm(play.along(names[0], thrown.at) - play.along(names[1], at)))
    feet -= farthest_move(at, ball=False) * sum(name not in play.routes for name in names)
    if feet > farthest_move(at - thrown.at, ball=True):
        raise ValueError(f"`{field}` is {at:g}, when the pass at {thrown.at:g} s is still in the air")


def is_inbound(scene: Scene) -> bool:
    """Whether the handler stands out of bounds, by more than tracking misplaces a man on the line."""
    handler = scene.offense[scene.handler]
    return bool(court.feet_inside(np.array(complex(handler.x, handler.y))) <= -INBOUNDER_FEET)
