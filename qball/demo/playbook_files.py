"""Read the playbook's files, and refuse a play that could not happen on a court."""

import math
import tomllib
from collections.abc import Collection
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import msgspec

from qball.demo.playbook_format import FORMAT, Entry, Guard, Pass, Screened, ScriptedPlay, Shot
from qball.errors import InputError
from qball.game import AWAY, HOME
from qball.league import SPRINT_SPEED
from qball.paths import ASSETS

PLAYBOOK = ASSETS / "playbook"
MAX_FILE_BYTES = 100_000  # fifty times a long play
SHORTEST_TOUCH_SECONDS = 0.55  # any shorter, and tracking at 0.52 s could miss it altogether
LONGEST_REACH = {"hand_off": 6.0, "dunk": 4.0, "layup": 8.0, "hook_shot": 15.0}  # ft

_Entry = TypeVar("_Entry", bound=Entry)


class Member(Entry, frozen=True, kw_only=True):
    id: int
    jersey: str


class PlaybookTeam(Entry, frozen=True, kw_only=True):
    team_id: int
    players: dict[str, Member]


class _PlaybookTeams(Entry, frozen=True, kw_only=True):
    format: int
    home: PlaybookTeam
    away: PlaybookTeam


@cache
def rosters() -> tuple[PlaybookTeam, PlaybookTeam]:
    """HOME, AWAY."""
    both = _read(PLAYBOOK / "rosters.toml", _PlaybookTeams)
    return both.home, both.away


def attacking_side(play: ScriptedPlay) -> int:
    return HOME if play.handler in rosters()[HOME].players else AWAY


def read_playbook(folder: Path | str = PLAYBOOK / "plays") -> list[ScriptedPlay]:
    """The plays in a folder's `.toml` files, in the order of their names."""
    plays: list[ScriptedPlay] = []
    for path in sorted(Path(folder).glob("*.toml")):
        play = _read(path, ScriptedPlay)
        try:
            _check_names(play)
            _check_routes(play)
            _check_ball(play)
            _check_order(plays[-1] if plays else None, play)
        except ValueError as error:
            raise InputError(f"{path.name} is not a valid play: {error}.") from None
        plays.append(play)
    if not plays:
        raise InputError(f"{folder} holds no play: each play is a .toml file.")
    return plays


def _read(path: Path, kind: type[_Entry]) -> _Entry:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is over the limit of {MAX_FILE_BYTES // 1000} kB for a play.")
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path.name} cannot be read as TOML: {error}.") from None
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(
            f"{path.name} has `format` {data['format']}, from a newer Q-Ball: upgrade to open it."
        )
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{path.name} is not valid: {error}.".replace("`$.", "`")) from None


def _check_names(play: ScriptedPlay) -> None:
    def among(name: str | None, names: Collection[str], field: str) -> None:
        if name is not None and name not in names:
            raise ValueError(f"`{field}` names {name}, who is not one of {', '.join(names)}")

    among(play.handler, play.offense, "handler")
    side = attacking_side(play)
    for name, attacker in play.offense.items():
        among(name, rosters()[side].players, "offense")
        among(attacker.guarded_by, rosters()[1 - side].players, "guarded_by")
        if play.defenders.count(attacker.guarded_by) > 1:
            raise ValueError(f"`guarded_by` gives {attacker.guarded_by} two men")
    for event in play.ball:
        if isinstance(event, Pass):
            among(event.to, play.offense, "to")
            among(event.stolen_by, play.defenders, "stolen_by")
    for duty in play.defense:
        among(duty.player, play.defenders, "player")
        if isinstance(duty, Guard):
            among(duty.man, play.offense, "man")
        if isinstance(duty, Screened):
            among(duty.by, play.offense, "by")


def _check_routes(play: ScriptedPlay) -> None:
    for name, attacker in play.offense.items():
        for (start, *here), (end, *there) in pairwise(attacker.route):
            if end <= start:
                raise ValueError(f"the times of {name}'s `route` must rise, but {end:g} follows {start:g}")
            if (speed := math.dist(here, there) / (end - start)) > SPRINT_SPEED:
                raise ValueError(
                    f"{name}'s `route` takes {speed:.0f} ft/s from {start:g} to {end:g} s, "
                    f"and a sprint is {SPRINT_SPEED:g}"
                )
    for duty in play.defense:
        if duty.until <= duty.start:
            raise ValueError(f"{duty.player}'s `defense` from {duty.start:g} s must end after it starts")


def _check_ball(play: ScriptedPlay) -> None:
    endings = [isinstance(event, Shot) or event.stolen_by is not None for event in play.ball]
    if not endings[-1] or any(endings[:-1]):
        raise ValueError("`ball` must have one shot or stolen pass, as its last entry")
    for touch in play.touches():
        event = touch.event
        if isinstance(event, Pass) and event.to == touch.player:
            raise ValueError(f"{touch.player} passes to himself at {event.at:g} s")
        if event.at - touch.caught < SHORTEST_TOUCH_SECONDS - 1e-9:
            raise ValueError(
                f"{touch.player} gets the ball at {touch.caught:.2f} s and must hold it for "
                f"{SHORTEST_TOUCH_SECONDS} s, but lets go at {event.at:g} s"
            )
        if (reach := play.reach(touch.player, event)) > LONGEST_REACH.get(event.style, math.inf):
            raise ValueError(
                f"{touch.player}'s {event.style} at {event.at:g} s is from {reach:.0f} ft, "
                f"past the limit of {LONGEST_REACH[event.style]:g}"
            )
        if event.at >= play.shot_clock:
            raise ValueError(f"the `shot_clock` runs out before {touch.player} lets go at {event.at:g} s")


def _check_order(before: ScriptedPlay | None, play: ScriptedPlay) -> None:
    if before is not None and attacking_side(before) == attacking_side(play):
        raise ValueError("the teams must take turns, and the same one attacks in the play before")
    if not play.follows_on:
        return
    steal = before.ball[-1] if before else None
    if before is None or not isinstance(steal, Pass) or steal.stolen_by != play.handler:
        raise ValueError(f"`follows_on` needs the play before to end with a steal by {play.handler}")
    if set(before.ten) != set(play.ten):
        raise ValueError("`follows_on` needs the same ten players as the play before")
