"""Initialise the factors (Yue et al., section IV-A): a convex full-rank fit, then KL-divergence NMF."""

import warnings

import numpy as np
import torch
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from qball.models.factors import COURT, CURVE_OF_OPTION, PAIRS, FactorModel, Pair, by_option
from qball.models.geometry import Geometry
from qball.training.loop import Fitting, run_epochs

_CELLS = COURT.coarser()  # a full-rank table has few examples a cell, so it gets larger cells
_SIZE_PENALTY = 0.1
_ROUGHNESS_PENALTY = 1.5


class _FullRank(nn.Module):
    """Each pair of a stage as one (curves, first side, court cell) table."""

    def __init__(self, pairs: dict[str, Pair], players: int) -> None:
        super().__init__()
        self.pairs = pairs
        self.shift = nn.Parameter(torch.zeros(3))
        self.tables = nn.ParameterDict()
        for name, pair in pairs.items():
            size = players if pair.first.grid is None else pair.first.grid.coarser().size
            self.tables[name] = torch.zeros(pair.curves, size, _CELLS.size)

    def forward(self, geometry: Geometry, scores: Tensor) -> Tensor:
        scores = scores + self.shift[CURVE_OF_OPTION]
        for name, pair in self.pairs.items():
            first, applies = pair.first.where(geometry), np.ones(1, bool)
            if pair.first.grid is not None:
                first, applies = pair.first.grid.coarser().nearest(first)
            cells = first * _CELLS.size + _CELLS.nearest(pair.spot(geometry))[0]
            index = torch.as_tensor(cells.ravel()).to(scores.device)
            found = self.tables[name].flatten(1).index_select(1, index)
            term = found.unflatten(1, cells.shape) * torch.as_tensor(applies).to(scores.device)
            scores[:, pair.options] += pair.sign * by_option(term.sum(dim=-1))
        return scores

    def penalty(self) -> Tensor:
        total = self.shift.new_zeros(())
        for name, pair in self.pairs.items():
            table = self.tables[name]
            roughness = _CELLS.roughness(table.unflatten(2, _CELLS.shape), 1.0)
            if pair.first.grid is not None:
                grid = pair.first.grid.coarser()
                roughness = roughness + grid.roughness(table.mT.unflatten(2, grid.shape), 1.0)
            total = total + _SIZE_PENALTY * table.square().sum() + _ROUGHNESS_PENALTY * roughness
        return total

    def keep_non_negative(self) -> None:
        for table in self.tables.values():
            table.clamp_(min=0)


def initialise_factors(fitting: Fitting, stage: str, model: FactorModel, rows: np.ndarray, seed: int) -> None:
    """Set the pairs that `stage` adds, holding the rest of `model` fixed."""
    pairs = {name: pair for name, pair in PAIRS.items() if pair.stage == stage}
    if not pairs:
        return
    full = _FullRank(pairs, len(fitting.networks.roster.player_ids)).to(fitting.networks.device)

    def loss(chosen: np.ndarray) -> Tensor:
        features = fitting.features(fitting.training.scenes[chosen], chosen)
        with torch.no_grad():
            scores = model(features)
        fit = cross_entropy(full(features, scores), fitting.column("next_action", chosen))
        return fit + full.penalty() / len(rows)

    optimiser = torch.optim.Adam(full.parameters(), lr=0.12)
    title = f"Starting +{stage} at full rank"
    run_epochs(
        fitting, title, full, optimiser, loss, rows, epochs=4, batch=8192, after_step=full.keep_non_negative
    )

    with torch.no_grad():
        shoot, passing, hold = full.shift
        model.weights["rim_distance"] += shoot
        model.weights["pass_length"] += passing
        model.hold.add_(hold)
        for name, pair in pairs.items():
            first, spots = _factorise(full.tables[name].flatten(0, 1).cpu().numpy(), pair.rank, seed)
            first = first.unflatten(1, (pair.curves, -1)).transpose(0, 1).flatten(0, 1)
            if (grid := pair.first.grid) is not None:
                first = grid.coarser().read(first.unflatten(1, grid.coarser().shape), grid.knots())
            model.first[name].copy_(first)
            model.spots[name].copy_(_CELLS.read(spots.unflatten(1, _CELLS.shape), COURT.knots()))


def _factorise(table: np.ndarray, rank: int, seed: int) -> tuple[Tensor, Tensor]:
    """(rank, rows) and (rank, cells), scaled so that each factor's two halves have equal norms."""
    nmf = NMF(
        rank, init="nndsvda", solver="mu", beta_loss="kullback-leibler", max_iter=200, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it need not converge
        first = nmf.fit_transform(table + 1e-4).T
    spots = nmf.components_
    first_norm, spots_norm = (np.linalg.norm(half, axis=1, keepdims=True) + 1e-6 for half in (first, spots))
    balance = np.sqrt(spots_norm / first_norm)
    return torch.tensor(first * balance).float(), torch.tensor(spots / balance).float()
