"""The latent-factor model of Yue et al. (2014), equations 1 to 10.

F(shoot)  = w_s(rim distance)  + B.L                - sum over defenders (v + D.L~)            + T_s.V
F(pass i) = w_p(pass length)   + P.M + Q1.Q2        - sum over defenders and two views (v + C.M~) + T_p.V
F(hold)   = w_hold                                                                             + T_hold.V
             baseline            +S                   +SD, with its distance features            +SDT
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from qball import court
from qball.game import HOLD, PASSES, SHOOT
from qball.models.geometry import Geometry
from qball.models.grid import Grid

STAGES = ("baseline", "S", "SD", "SDT")

COURT = Grid((-0.5, -0.5), 1.5, (33, 35))  # the attacked half
AROUND = Grid((-15.0, -15.0), 1.5, (21, 21), fades=True)  # feet ahead of a player, and to his right
HELD = Grid.line(0.5, 7.0)
_FEET = Grid.line(2.0, 60.0)
_GAP = Grid.line(1.5, 24.0)
_RATIO = Grid.line(0.1, 1.5)

_Reader = Callable[[Geometry], np.ndarray]
_SHOT, _KEEP = slice(SHOOT, SHOOT + 1), slice(HOLD, HOLD + 1)


def _handler(g: Geometry) -> np.ndarray:
    return g.attackers[:, :1, None] + court.RIM_SPOT


def _teammates(g: Geometry) -> np.ndarray:
    return g.attackers[:, 1:, None] + court.RIM_SPOT


def _gap_ratio(g: Geometry) -> np.ndarray:
    return g.gaps[:, 1:].min(axis=2, keepdims=True) / (g.pass_length[:, 1:, None] + 1)


@dataclass(frozen=True)
class Side:
    """A table's domain (None: one row a player), and where scenes fall in it: (b, options, summed over)."""

    grid: Grid | None
    where: _Reader


@dataclass(frozen=True)
class Weights:
    """A free table that is added to some options' scores."""

    stage: str
    options: slice
    side: Side
    sign: int = 1


@dataclass(frozen=True)
class Pair:
    """Two non-negative tables, the second over the court, whose product is added to some options' scores."""

    stage: str
    options: slice
    rank: int
    first: Side
    spot: _Reader
    sign: int = 1
    curves: int = 1  # the time factor has a curve each for shooting, passing and holding


_ON_SHOT = Side(AROUND, lambda g: g.rim_view[:, :1])
_IN_LANE = Side(AROUND, lambda g: g.pass_view[:, 1:])
_GOAL_SIDE = Side(AROUND, lambda g: g.rim_view[:, 1:])

WEIGHTS = {
    "rim_distance": Weights("baseline", _SHOT, Side(_FEET, lambda g: g.rim_distance[:, :1, None])),
    "pass_length": Weights("baseline", PASSES, Side(_FEET, lambda g: g.pass_length[:, 1:, None])),
    "shot_defenders": Weights("SD", _SHOT, _ON_SHOT, -1),
    "lane_defenders": Weights("SD", PASSES, _IN_LANE, -1),
    "rim_defenders": Weights("SD", PASSES, _GOAL_SIDE, -1),
    "handler_gap": Weights("SD", _SHOT, Side(_GAP, lambda g: g.gaps[:, :1].min(axis=2, keepdims=True)), -1),
    "receiver_gap": Weights("SD", PASSES, Side(_GAP, lambda g: g.gaps[:, 1:].min(axis=2, keepdims=True)), -1),
    "passer_gap": Weights("SD", PASSES, Side(_GAP, lambda g: g.gaps[:, :1]), -1),
    "lane_gap": Weights("SD", PASSES, Side(_GAP, lambda g: g.lane_gaps[:, 1:]), -1),
    "gap_ratio": Weights("SD", PASSES, Side(_RATIO, _gap_ratio), -1),
}
PAIRS = {
    "shooting": Pair("S", _SHOT, 10, Side(None, lambda g: g.player_rows[:, :1, None]), _handler),  # B, L
    "receiving": Pair("S", PASSES, 10, Side(None, lambda g: g.player_rows[:, 1:5, None]), _teammates),  # P, M
    "passing": Pair("S", PASSES, 12, Side(COURT, _handler), _teammates),  # Q1, Q2
    "shot_defenders": Pair("SD", _SHOT, 5, _ON_SHOT, _handler, -1),  # D, L~
    "lane_defenders": Pair("SD", PASSES, 4, _IN_LANE, _teammates, -1),  # C1, M~1
    "rim_defenders": Pair("SD", PASSES, 4, _GOAL_SIDE, _teammates, -1),  # C2, M~2
    "time": Pair(
        "SDT", slice(0, 6), 5, Side(HELD, lambda g: g.scenes.held_seconds[:, None, None]), _handler, curves=3
    ),  # T, V
}
CURVE_OF_OPTION = [0, 1, 1, 1, 1, 2]


@dataclass(frozen=True)
class FactorMaps:
    """One learned pair as arrays. Factor k adds `first[k] * spots[k]` to a score; defenders' take it away.

    `first` is (rank, players) by `Card.players` row for shooting and receiving; (rank, x, y) over `COURT`
    for the passer; (rank, ahead, right) over `AROUND` for defenders; (rank, 3, seconds) over `HELD` for time,
    where the three curves are shoot, pass and hold.
    """

    first: np.ndarray
    spots: np.ndarray  # (rank, x, y) over `COURT`
    everywhere: np.ndarray | None  # (ahead, right): the defenders' term v, which applies at every spot


class FactorModel(nn.Module):
    """The terms of one stage and of all before it."""

    def __init__(self, stage: str, players: int) -> None:
        super().__init__()
        included = STAGES[: STAGES.index(stage) + 1]
        self.hold = nn.Parameter(torch.zeros(1))
        self.weights, self.first, self.spots = nn.ParameterDict(), nn.ParameterDict(), nn.ParameterDict()
        for name, weights in WEIGHTS.items():
            if weights.stage in included and weights.side.grid is not None:
                self.weights[name] = torch.zeros(1, *weights.side.grid.shape)
        for name, pair in PAIRS.items():
            if pair.stage in included:
                domain = (players,) if pair.first.grid is None else pair.first.grid.shape
                self.first[name] = torch.zeros(pair.curves * pair.rank, *domain)
                self.spots[name] = torch.zeros(pair.rank, *COURT.shape)

    def forward(self, geometry: Geometry) -> Tensor:
        """(b, 6) scores F, whose softmax is the probability of each option."""
        scores = self.hold.new_zeros(len(geometry.spots), 6)
        scores[:, _KEEP] += self.hold
        for name, table in self.weights.items():
            weights = WEIGHTS[name]
            scores[:, weights.options] += weights.sign * _read(table, weights.side, geometry)[0].sum(dim=-1)
        for name, table in self.first.items():
            pair = PAIRS[name]
            first = _read(table, pair.first, geometry).sum(dim=-1).unflatten(0, (pair.curves, pair.rank))
            product = (first * COURT.read(self.spots[name], pair.spot(geometry))[..., 0]).sum(dim=1)
            scores[:, pair.options] += pair.sign * by_option(product)
        return scores

    def maps(self, name: str) -> FactorMaps:
        """The learned tables of one of `PAIRS`."""
        pair, first = PAIRS[name], self.first[name].detach().cpu().numpy()
        if pair.curves > 1:
            first = first.reshape(pair.curves, pair.rank, -1).transpose(1, 0, 2)
        everywhere = self.weights[name].detach().cpu().numpy()[0] if name in self.weights else None
        return FactorMaps(first, self.spots[name].detach().cpu().numpy(), everywhere)


def by_option(term: Tensor) -> Tensor:
    """(curves, b, options) -> (b, options), giving each option its own curve where there are three."""
    return term[0] if len(term) == 1 else term[CURVE_OF_OPTION, :, 0].T


def _read(table: Tensor, side: Side, geometry: Geometry) -> Tensor:
    where = side.where(geometry)
    if side.grid is not None:
        return side.grid.read(table, where)
    rows = torch.as_tensor(where.ravel(), device=table.device)
    return table.index_select(1, rows).unflatten(1, where.shape)
