"""Fit the movement network: its spread to single real steps, and its estimate to its own rollouts."""

import math
from collections import deque
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from qball.library.outcomes import Progress
from qball.models.card import MovementSizes
from qball.models.movement.features import STEP_FEET, MovementFeatures, movement_features
from qball.models.movement.network import MovementNetwork, NextSteps
from qball.models.roster import Roster
from qball.training.movement_data import Beats
from qball.training.movement_drills import Drill, drill_steps
from qball.training.movement_examples import ExampleSource
from qball.training.muon import Muon


@dataclass(frozen=True)
class Stage:
    """One run of the optimisers, from their warm-up until their rates have fallen to 0."""

    title: str
    epochs: float  # examples, as a multiple of the steps in the training games
    matrix_rate: float  # for Muon. Adam, which has the output layer and the biases, takes a fifth of it
    drills_from: float  # the share of the stage after which the drills join in
    drill_weight: float  # of a foot of a drill's penalty, against a foot of the estimate's error
    jerk_weight: float  # of the price on a drilled defender's changes of step, likewise


@dataclass(frozen=True)
class MovementSettings:
    learning: Stage = Stage("Fitting movement", 30, 0.015, 0.4, 0.015, 0)
    smoothing: Stage = Stage("Smoothing movement", 6, 0.005, 0, 0.005, 0.005)
    smoothed_share: float = 0.65  # of the final weights; the rest are as they were before smoothing
    most_steps: int = 367_000  # in an epoch, which bounds the time on a larger library
    batch: int = 512
    weight_decay: float = 0.03
    spread_weight: float = 0.5  # of a nat of log likelihood, against a foot of the estimate's error
    attacker_weight: float = 0.3  # of a free attacker's estimate, against a defender's
    handler_weight: float = 3.0  # of the handler's likelihood: his drives decide where the shots come from


_COHORTS = 16  # batches that take turns, so that a rollout's steps are not learned one after another


def fit_movement(
    beats: Beats,
    roster: Roster,
    seed: int,
    progress: Progress,
    settings: MovementSettings = MovementSettings(),
    sizes: MovementSizes = MovementSizes(),  # noqa: B008
) -> MovementNetwork:
    """Priced from the start, sharp turns leave defenders too lazy to follow a cut; unpriced, they zigzag."""
    source = ExampleSource(beats, np.random.default_rng([seed, 2]))
    drills = drill_steps(beats, roster, np.random.default_rng([seed, 3]))
    torch.manual_seed(seed)
    network = MovementNetwork(sizes)
    _fit_stage(network, source, drills, roster, settings.learning, settings, progress)
    learned = deepcopy(network)
    _fit_stage(network, source, drills, roster, settings.smoothing, settings, progress)
    with torch.no_grad():
        for before, after in zip(learned.parameters(), network.parameters(), strict=True):
            before.lerp_(after, settings.smoothed_share)
    return learned.eval()


def _fit_stage(
    network: MovementNetwork,
    source: ExampleSource,
    drills: Iterator[Drill],
    roster: Roster,
    stage: Stage,
    settings: MovementSettings,
    progress: Progress,
) -> None:
    matrices = [
        each for name, each in network.named_parameters() if "weight" in name and "output" not in name
    ]
    rest = [each for each in network.parameters() if not any(each is matrix for matrix in matrices)]
    muon = Muon(matrices, stage.matrix_rate, settings.weight_decay)
    adam = torch.optim.Adam(rest, stage.matrix_rate / 5, fused=True)
    epoch = min(len(source.starts), settings.most_steps)
    epochs = stage.epochs * min(1, math.sqrt(epoch) / 120)  # a game or two would be memorised
    steps = math.ceil(epochs * epoch / settings.batch)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            each, lambda step: min((step + 1) / 50, 1, 1.4 * (1 - step / steps))
        )
        for each in (muon, adam)
    ]
    # Half precision is twice as fast where the processor has it, and many times slower where it has not.
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)  # from torch 2.5
    fast = torch.autocast("cpu", enabled=has_bfloat16())

    cohorts = deque(source.draw(0) for _ in range(_COHORTS))
    for step in range(steps):
        examples = cohorts.popleft()
        examples = examples.followed_by(source.draw(settings.batch - len(examples)))
        state, (routes, real) = examples.state, source.next_beats(examples)
        features = movement_features(state, routes, roster, examples.coverage, estimated=True)
        drill = next(drills, None) if step >= stage.drills_from * steps else None
        with fast:
            answer = network(MovementFeatures.join([features, drill.features(roster)]) if drill else features)
        answer, drilled = answer[: len(state)], answer[len(state) :]
        now = state.players[:, 0]
        loss = _loss(answer, (real - now) / STEP_FEET, state.steps == 0, settings)
        if drill:
            broken, jerky = drill.advance(drilled)
            loss = loss + stage.drill_weight * broken + stage.jerk_weight * jerky
        network.zero_grad()
        loss.backward()
        adam.step()
        with fast:
            muon.step()
        for schedule in schedules:
            schedule.step()
        estimate = now + answer.estimate.detach().numpy() * STEP_FEET
        cohorts.append(examples.advanced(np.where(features.free[..., None], estimate, real), routes))
        progress(step + 1, steps, stage.title)


def _loss(
    answer: NextSteps, real_steps: np.ndarray, from_real: np.ndarray, settings: MovementSettings
) -> Tensor:
    """`from_real` (b,) marks the first step of each example: only there does the mixture learn."""
    steps, rows = torch.from_numpy(real_steps), torch.from_numpy(np.flatnonzero(from_real))
    feet = (((answer.estimate - steps) * STEP_FEET).square().sum(dim=-1) + 0.01).sqrt()
    error = feet * answer.free * torch.tensor([settings.attacker_weight] * 5 + [1.0] * 5)
    first = answer[rows]
    likelihood = (
        first.log_likelihood(steps[rows]) * first.free * (1 + (settings.handler_weight - 1) * first.handler)
    )
    return (error.sum() - settings.spread_weight * likelihood.sum()) / error.numel()
