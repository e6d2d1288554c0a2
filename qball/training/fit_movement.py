"""Fit the movement network: its spread to single real steps, and its estimate to its own rollouts."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from qball.library.outcomes import Progress
from qball.models.card import MovementSizes
from qball.models.movement.features import STEP_FEET, MovementFeatures, movement_features
from qball.models.movement.network import MovementNetwork, NextSteps, men_surprise
from qball.models.roster import Roster
from qball.training.movement_data import Beats
from qball.training.movement_examples import ExampleSource
from qball.training.muon import Muon


@dataclass(frozen=True)
class MovementSettings:
    epochs: float = 25  # examples, as a multiple of the steps in the training games
    most_examples: int = 10_000_000  # bounds the time on a larger library
    batch: int = 512
    matrix_rate: float = 0.01  # for Muon
    rate: float = 0.003  # for Adam, which has the output layer and the biases
    weight_decay: float = 0.03
    spread_weight: float = 0.5  # of a nat of log likelihood, against a foot of the estimate's error
    attacker_weight: float = 0.3  # of a free attacker's estimate, against a defender's


_COHORTS = 16  # batches that take turns, so that a rollout's steps are not learned one after another


def fit_movement(
    beats: Beats,
    roster: Roster,
    seed: int,
    progress: Progress,
    settings: MovementSettings = MovementSettings(),
    sizes: MovementSizes = MovementSizes(),  # noqa: B008
) -> MovementNetwork:
    source = ExampleSource(beats, np.random.default_rng([seed, 2]))
    torch.manual_seed(seed)
    network = MovementNetwork(sizes)
    matrices = [
        each for name, each in network.named_parameters() if "weight" in name and "output" not in name
    ]
    rest = [each for each in network.parameters() if not any(each is matrix for matrix in matrices)]
    muon = Muon(matrices, settings.matrix_rate, settings.weight_decay)
    adam = torch.optim.Adam(rest, settings.rate, fused=True)
    steps = math.ceil(min(settings.epochs * len(source.starts), settings.most_examples) / settings.batch)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            each, lambda step: min((step + 1) / 50, 1, 1.4 * (1 - step / steps))
        )
        for each in (muon, adam)
    ]
    # Half precision is twice as fast where the processor has it, and many times slower where it has not.
    fast = torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())

    cohorts = deque(source.draw(0) for _ in range(_COHORTS))
    for step in range(steps):
        examples = cohorts.popleft()
        examples = examples.followed_by(source.draw(settings.batch - len(examples)))
        state, (routes, real) = examples.state, source.next_beats(examples)
        features = movement_features(state, routes, roster, examples.coverage, estimated=True)
        free, now = np.isnan(routes.players[:, 0, :, 0]), state.players[:, 0]
        with fast:
            answer = network(torch.from_numpy(features.tokens), torch.from_numpy(features.pairs))
        network.zero_grad()
        _loss(answer, features, (real - now) / STEP_FEET, free, state.steps == 0, settings).backward()
        adam.step()
        with fast:
            muon.step()
        for schedule in schedules:
            schedule.step()
        estimate = now + answer.estimate.detach().numpy() * STEP_FEET
        cohorts.append(examples.advanced(np.where(free[..., None], estimate, real), routes))
        progress(step + 1, steps, "Fitting movement")
    return network.eval()


def _loss(
    answer: NextSteps,
    features: MovementFeatures,
    real_steps: np.ndarray,
    free: np.ndarray,
    from_real: np.ndarray,
    settings: MovementSettings,
) -> Tensor:
    """`from_real` (b,) marks the first step of each example: only there does the mixture learn."""
    steps, counted = torch.from_numpy(real_steps), torch.from_numpy(free).float()
    weights = counted * torch.tensor([settings.attacker_weight] * 5 + [1.0] * 5)
    feet = (((answer.estimate - steps) * STEP_FEET).square().sum(dim=-1) + 0.01).sqrt()

    rows = torch.from_numpy(np.flatnonzero(from_real))
    first, steps, counted = NextSteps(answer.estimate[rows], answer.mixture[rows]), steps[rows], counted[rows]
    with torch.no_grad():
        surprise = men_surprise(
            torch.from_numpy(features.pairs)[rows], (steps - first.mean) * counted[..., None]
        )
    likelihood = first.log_likelihood(steps, surprise) * counted
    return ((feet * weights).sum() - settings.spread_weight * likelihood.sum()) / weights.numel()
