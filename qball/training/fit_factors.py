"""Fitting the four stages of the factor model, each from the one before (Yue et al., equations 11 and 12)."""

import copy
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from qball.models.factors import COURT, PAIRS, STAGES, WEIGHTS, FactorModel
from qball.models.grid import Grid
from qball.models.roster import ATTRIBUTES
from qball.training.factor_initialisation import initialise_factors
from qball.training.loop import Fitting, run_epochs

BANDWIDTHS = (0.8, 1.2, 2.0)  # in knots of 1.5 ft; +S tries each, and later stages keep the best
# Penalties on the summed log loss, so that they weigh less as the data grows.
_SIZE_PENALTY = 0.5
_ROUGHNESS_PENALTY = {
    "shooting": 6.0,
    "receiving": 14.0,
    "passing": 14.0,
    "shot_defenders": 10.0,
    "time": 80.0,
}
_OTHER_ROUGHNESS_PENALTY = 40.0
_PLAYER_PENALTY = 3.0  # on a player's distance from the prior for his build
_EPOCHS = {"baseline": 2, "S": 5, "SD": 6, "SDT": 6}


def fit_factors(fitting: Fitting, seed: int) -> dict[str, Any]:
    """Fit `networks.stages` to half-court frames. Returns what was chosen on validation games."""
    rows = fitting.training.where("on_beat", "half_court")
    stages, bandwidths, tried = fitting.networks.stages, BANDWIDTHS[:1], {}
    for before, stage in zip((None, *STAGES), STAGES, strict=False):
        model = stages[stage]
        assert isinstance(model, FactorModel)
        if before is not None:
            model.load_state_dict(stages[before].state_dict(), strict=False)
        initialise_factors(fitting, stage, model, rows, seed)
        candidates = {
            bandwidth: copy.deepcopy(model) for bandwidth in (BANDWIDTHS if stage == "S" else bandwidths)
        }
        losses = {
            bandwidth: _fit(fitting, stage, each, rows, bandwidth) for bandwidth, each in candidates.items()
        }
        bandwidths = (min(losses, key=losses.__getitem__),)
        model.load_state_dict(candidates[bandwidths[0]].state_dict())
        tried[stage] = {f"{bandwidth * COURT.step:g}": loss for bandwidth, loss in losses.items()}
    return {"bandwidth_feet": bandwidths[0] * COURT.step, "validation_loss_by_bandwidth": tried}


def _fit(fitting: Fitting, stage: str, model: FactorModel, rows: np.ndarray, bandwidth: float) -> float:
    prior = _PlayerPrior(fitting, rows)
    by_player = [table for name, table in model.first.items() if PAIRS[name].first.grid is None]
    tables: list[tuple[str, Tensor, Grid | None]] = [(name, t, COURT) for name, t in model.spots.items()]
    tables += [(name, table, PAIRS[name].first.grid) for name, table in model.first.items()]
    tables += [(name, table, WEIGHTS[name].side.grid) for name, table in model.weights.items()]

    def loss(chosen: np.ndarray) -> Tensor:
        scores = model(fitting.features(fitting.training.scenes[chosen], chosen))
        penalty = sum(_PLAYER_PENALTY * (table - prior.of(table)).square().sum() for table in by_player)
        for name, table, grid in tables:
            penalty = penalty + _SIZE_PENALTY * table.square().sum()
            if grid is not None:
                weight = _ROUGHNESS_PENALTY.get(name, _OTHER_ROUGHNESS_PENALTY)
                penalty = penalty + weight * grid.roughness(table, bandwidth)
        return cross_entropy(scores, fitting.column("next_action", chosen)) + penalty / len(rows)

    def project() -> None:
        for table in by_player:
            prior.fill(table)
        for table in (*model.first.values(), *model.spots.values()):
            table.clamp_(min=0)

    smoothed = f"+{stage}, smoothed over {bandwidth * COURT.step:g} ft"
    return run_epochs(
        fitting,
        f"Fitting {'the baseline' if stage == 'baseline' else smoothed}",
        model,
        torch.optim.Adam(model.parameters(), lr=0.2 if stage == "baseline" else 0.02),
        loss,
        rows,
        epochs=_EPOCHS[stage],
        batch=2048,
        validation_loss=lambda: fitting.next_action_loss(model, "on_beat", "half_court"),
        after_step=project,
    )


class _PlayerPrior:
    """The factors that position and size predict, by ridge regression over the players seen."""

    def __init__(self, fitting: Fitting, rows: np.ndarray) -> None:
        roster = fitting.networks.roster
        on_offense = roster.player_rows(fitting.training.scenes.player_ids[rows, :5])
        frames = np.bincount(on_offense.ravel(), minlength=len(roster.player_ids))
        build = np.column_stack([np.ones(len(frames)), roster.traits[0, :, : len(ATTRIBUTES)]])
        weighted = build.T * np.minimum(frames / 1000, 1)
        ridge = np.diag([1e-6] + [1.0] * len(ATTRIBUTES))
        self.regress = fitting.tensor(np.linalg.solve(weighted @ build + ridge, weighted).T).float()
        self.build = fitting.tensor(build.T).float()
        self.unseen = fitting.tensor(frames == 0)
        self.share = fitting.tensor(frames / max(frames.sum(), 1)).float()

    def of(self, table: Tensor) -> Tensor:
        return table @ self.regress @ self.build

    def fill(self, table: Tensor) -> None:
        """Give unseen players their prior, and the league-average player the mean by time played."""
        table[:, self.unseen] = self.of(table)[:, self.unseen]
        table[:, 0] = table @ self.share
