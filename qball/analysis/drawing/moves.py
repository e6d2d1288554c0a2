"""A drawing's strokes placed on the court: who makes each, and from where. A spot is a complex number."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from qball.analysis.edits import spots_in
from qball.court import RIM_SPOT
from qball.drawing import Drawing
from qball.game import NOBODY
from qball.simulation.play import is_inbound

Kind = Literal["cut", "dribble", "screen", "pass", "hand_off", "shot"]


@dataclass(frozen=True, eq=False)
class Move:
    """One mark of a whiteboard's notation."""

    step: int
    kind: Kind
    player: int
    line: np.ndarray  # (points,) his way, or the ball's
    receiver: int = NOBODY

    @property
    def is_on_foot(self) -> bool:
        return self.kind in ("cut", "dribble", "screen")

    @cached_property
    def feet(self) -> np.ndarray:
        """(points,) along the line."""
        return np.r_[0, np.cumsum(np.abs(np.diff(self.line)))]

    def at(self, feet: np.ndarray | float) -> np.ndarray:
        return np.interp(feet, self.feet, self.line)

    def nearest(self, spot: complex) -> tuple[float, float]:
        """How far along it comes nearest to `spot`, and how near."""
        along = np.linspace(0, self.feet[-1], 100)
        gaps = np.abs(self.at(along) - spot)
        return float(along[gaps.argmin()]), float(gaps.min())


def moves_of(drawing: Drawing) -> list[Move]:
    """In the order drawn. What an edit has left without sense is passed over: a pass to the man who has the
    ball, or an inbounder's dribble or shot. `web/draw/moves.js` follows the same rules."""
    spots, holder = spots_in(drawing.scene)[:5], drawing.scene.handler
    inbounding, moves = is_inbound(drawing.scene), []
    for step, strokes in enumerate(drawing.steps):
        for stroke in strokes:
            player, has_ball = stroke.player, stroke.player == holder
            if stroke.path and not (has_ball and inbounding):
                line = np.array([spots[player], *(complex(*point) for point in stroke.path)])
                kind: Kind = "dribble" if has_ball else "screen" if stroke.kind == "screen" else "cut"
                moves.append(Move(step, kind, player, line))
                spots[player] = line[-1]
            elif not stroke.path and not has_ball:
                kind = "hand_off" if stroke.kind == "hand_off" else "pass"
                moves.append(Move(step, kind, holder, spots[[holder, player]], player))
                holder, inbounding = player, False
    if drawing.shot and not inbounding:
        moves.append(
            Move(moves[-1].step if moves else 0, "shot", holder, np.array([spots[holder], RIM_SPOT]))
        )
    return moves
