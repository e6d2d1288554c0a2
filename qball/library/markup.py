"""What a coach adds to an item of a playlist. None of it names a frame, so it outlives another import."""

from typing import Annotated

import msgspec
from msgspec import Meta

from qball import court
from qball.league import PERIOD_SECONDS

MAX_SHAPES = 40
_MARGIN = 30.0  # feet off the floor: a wide window shows that much

Clock = Annotated[float, Meta(ge=0, le=PERIOD_SECONDS)]
_Spot = tuple[  # in feet, with the attacked rim at `court.RIM`
    Annotated[float, Meta(ge=-_MARGIN, le=court.LENGTH + _MARGIN)],
    Annotated[float, Meta(ge=-_MARGIN, le=court.WIDTH + _MARGIN)],
]


class Instant(msgspec.Struct, frozen=True, omit_defaults=True):
    """When the game clock first showed `clock`, or `stopped` seconds later where it then stood."""

    clock: Clock
    stopped: Annotated[float, Meta(ge=0)] = 0.0


Point = Instant | Annotated[float, Meta(ge=0)]  # of a simulated play: seconds from its start


class Arrow(msgspec.Struct, frozen=True, tag="arrow", tag_field="kind"):
    tail: _Spot
    head: _Spot


class Circle(msgspec.Struct, frozen=True, tag="circle", tag_field="kind"):
    centre: _Spot
    radius: Annotated[float, Meta(gt=0, le=court.LENGTH)]


class Spotlight(msgspec.Struct, frozen=True, tag="spotlight", tag_field="kind"):
    player_id: int


Shapes = Annotated[tuple[Arrow | Circle | Spotlight, ...], Meta(max_length=MAX_SHAPES)]


class Markup(msgspec.Struct, frozen=True, omit_defaults=True):
    """With no `start` or `end`, the play keeps its own. A scene has only `shapes`."""

    start: Point | None = None
    end: Point | None = None
    pause: Point | None = None
    shapes: Shapes = ()


class SavedDecision(msgspec.Struct, frozen=True, omit_defaults=True):
    """A decision or a rotation, as it was judged when it was saved."""

    player_id: int
    player: str
    clock: Clock
    text: str
    gain: float | None  # expected points; a cost is negative. None where it made no clear difference
    why: str = ""
    ghosts: Clock | None = None  # of a rotation: the game clock at which they start

    @property
    def markup(self) -> Markup:
        """What its play starts with: a pause there, and a spotlight on the player."""
        return Markup(pause=Instant(self.clock), shapes=(Spotlight(self.player_id),))
