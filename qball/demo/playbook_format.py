"""A scripted play: what its file may hold, and when its ball leaves and reaches a hand.

Times are seconds from the play's start. Spots are feet, with the attacked rim at `court.RIM`.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from qball import court

FORMAT = 1
PASS_SPEEDS = {"chest": 38.0, "bounce": 29.0}  # ft/s
QUICKEST_PASS_SECONDS = 0.4
STEAL_SHARE = 0.8  # how far along its lane a stolen pass gets
FIXED_FLIGHT_SECONDS = {"lob": 1.1, "hand_off": 0.25, "layup": 0.55, "dunk": 0.2, "hook_shot": 0.8}
# How long a play runs on after the flight. A miss ends before the rebound, which starts another one.
RUN_ON_SECONDS = {"make": 1.3, "miss": 0.9, "steal": 0.3}

_Seconds = Annotated[float, Meta(ge=0, le=30)]
_X = Annotated[float, Meta(ge=0, le=court.LENGTH)]
_Y = Annotated[float, Meta(ge=0, le=court.WIDTH)]
_Gap = Annotated[float, Meta(ge=0, le=20)]
_Text = Annotated[str, Meta(min_length=1, max_length=200)]


class Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Unknown fields are refused, because a misspelt one would silently change the play."""


class Pass(Entry, frozen=True, kw_only=True, tag_field="do", tag="pass"):
    at: _Seconds
    to: str
    style: Literal["chest", "bounce", "lob", "hand_off"] = "chest"
    stolen_by: str | None = None


class Shot(Entry, frozen=True, kw_only=True, tag_field="do", tag="shoot"):
    at: _Seconds
    made: bool
    style: Literal["jump_shot", "layup", "dunk", "hook_shot"] = "jump_shot"


class _Duty(Entry, frozen=True, kw_only=True, tag_field="do"):
    """What a defender does for a while, instead of shading between his man, the ball and the rim."""

    player: str
    start: _Seconds = msgspec.field(name="from")
    until: _Seconds


class Guard(_Duty, frozen=True, kw_only=True, tag="guard"):
    man: str
    gap: _Gap = 4.0


class Screened(_Duty, frozen=True, kw_only=True, tag="screened"):
    by: str


class Trail(_Duty, frozen=True, kw_only=True, tag="trail"):
    gap: _Gap = 3.0


class Deny(_Duty, frozen=True, kw_only=True, tag="deny"):
    pass


class Stand(_Duty, frozen=True, kw_only=True, tag="stand"):
    spot: tuple[_X, _Y]


Duty = Guard | Screened | Trail | Deny | Stand


class Attacker(Entry, frozen=True, kw_only=True):
    guarded_by: str
    route: Annotated[list[tuple[_Seconds, _X, _Y]], Meta(min_length=1, max_length=100)]

    def spots(self, seconds: np.ndarray | float) -> np.ndarray:
        """Where the straight lines of his route put him."""
        at, x, y = np.array(self.route).T
        return np.interp(seconds, at, x + 1j * y)


@dataclass(frozen=True)
class ScriptedTouch:
    """One player's time with the ball, and the flight that follows it."""

    player: str
    caught: float
    event: Pass | Shot
    arrival: float


class ScriptedPlay(Entry, frozen=True, kw_only=True):
    format: int
    name: _Text
    watch_for: _Text
    shot_clock: Annotated[float, Meta(gt=0, le=24)]
    handler: str
    offense: Annotated[dict[str, Attacker], Meta(min_length=5, max_length=5)]
    ball: Annotated[list[Pass | Shot], Meta(min_length=1, max_length=30)]
    defense: Annotated[list[Duty], Meta(max_length=100)] = []
    follows_on: bool = False  # runs on, with no cut, from the steal that ends the play before

    @property
    def defenders(self) -> list[str]:
        return [attacker.guarded_by for attacker in self.offense.values()]

    @property
    def ten(self) -> list[str]:
        """The attackers, then each one's defender."""
        return [*self.offense, *self.defenders]

    @property
    def result(self) -> Literal["make", "miss", "steal"]:
        last = self.ball[-1]
        if isinstance(last, Pass):
            return "steal"
        return "make" if last.made else "miss"

    @property
    def seconds(self) -> float:
        return self.touches()[-1].arrival + RUN_ON_SECONDS[self.result]

    def touches(self) -> list[ScriptedTouch]:
        touches = []
        player, caught = self.handler, 0.0
        for event in self.ball:
            arrival = event.at + self._flight_seconds(player, event)
            touches.append(ScriptedTouch(player, caught, event, arrival))
            if isinstance(event, Pass):
                player, caught = event.to, arrival
        return touches

    def reach(self, player: str, event: Pass | Shot) -> float:
        """Feet from the player to the rim or the receiver, at the release."""
        target = self.offense[event.to].spots(event.at) if isinstance(event, Pass) else court.RIM_SPOT
        return float(abs(target - self.offense[player].spots(event.at)))

    def _flight_seconds(self, player: str, event: Pass | Shot) -> float:
        if event.style in FIXED_FLIGHT_SECONDS:
            return FIXED_FLIGHT_SECONDS[event.style]
        if isinstance(event, Shot):  # the range of a throw at 45 degrees, so a three peaks near 16 ft
            return 0.1 + math.sqrt(self.reach(player, event)) / 4
        share = STEAL_SHARE if event.stolen_by else 1.0
        return max(share * self.reach(player, event) / PASS_SPEEDS[event.style], QUICKEST_PASS_SECONDS)
