"""A trained model. `Model.score` is the one function that scores scenes."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from qball.arrays import Batch
from qball.game import HORIZON_SECONDS, NOBODY, SHOOT, SHOT_TYPES
from qball.models.actor import OPTION_OF_ACTION, HybridAction
from qball.models.card import Card
from qball.models.critic import StructuredValues
from qball.models.factors import STAGES, FactorMaps, FactorModel
from qball.models.features import SPEED_SCALE, Features, blank_features
from qball.models.layers import one_thread
from qball.models.movement.network import MovementNetwork
from qball.models.movement.stepping import Movement
from qball.models.movement.storage import read_movement
from qball.models.networks import Networks
from qball.models.out_of_distribution import OutOfDistribution
from qball.models.predictions import Predictions
from qball.paths import ASSETS
from qball.scene import Scenes
from qball.scores import Scores, Suggestion

_CHUNK = 1024  # scenes at a time: memory stays flat, and the arrays stay in the processor's cache
_Result = TypeVar("_Result", bound=Batch)


class Model:
    def __init__(
        self, card: Card, networks: Networks, movement: MovementNetwork | Path = ASSETS / "model"
    ) -> None:
        """`movement` is that network, or the folder of the bundle to read it from on first use."""
        self.card, self._shot_allowance = card, card.shot_allowance
        self.networks = networks.cpu().eval()
        self._movement = movement

    @cached_property
    def movement(self) -> Movement:
        """Where the players go next."""
        source = self._movement
        return Movement(read_movement(source) if isinstance(source, Path) else source, self.networks.roster)

    def score(self, scenes: Scenes, motion: bool = True) -> Scores:
        """Each option's probability and worth. Without `motion`, the factor model alone gives the first."""
        return self._in_chunks(
            scenes, lambda features: self._score(self.networks.predictions(features), motion)
        )

    @one_thread()
    @torch.inference_mode()
    def stage_probability(self, scenes: Scenes, stage: str) -> np.ndarray:
        """(b, 6) by one of `STAGES`, to compare the stages."""
        return np.concatenate(
            [_probability(self.networks.next_action(each, stage)) for each in self._chunks(scenes)]
        )

    def suggest(self, scenes: Scenes) -> Suggestion:
        """The best option, where one is clear, with the actor's movement and the critic's value of both."""
        return self._in_chunks(scenes, self._suggest)

    def out_of_distribution(self, scenes: Scenes, margin: float = 0.0) -> OutOfDistribution:
        """Which players, and which whole scenes, are far from anything in the training games.

        A `margin`, in log density, also takes in those that are only near that.
        """
        return self._in_chunks(scenes, lambda features: self.networks.density_model(features, margin))

    def percentile(self, option: str, measure: str, value: float) -> float:
        """Where a value stands, 0 to 100, among the options of its kind taken in the training games.

        `option` is an option's name or "scene"; `measure` is "expected_points" or "q_ball".
        """
        quantiles = self.card.percentiles[f"{option.partition(':')[0]}.{measure}"]
        return float(np.interp(value, quantiles, np.linspace(0, 100, len(quantiles))))

    def factor_maps(self, name: str) -> FactorMaps:
        """The tables of one of `factors.PAIRS`."""
        factors = self.networks.stages[STAGES[-1]]
        assert isinstance(factors, FactorModel)
        return factors.maps(name)

    def _chunks(self, scenes: Scenes) -> Iterator[Features]:
        return (self.networks.features(scenes[at : at + _CHUNK]) for at in range(0, len(scenes), _CHUNK))

    def _in_chunks(self, scenes: Scenes, work: Callable[[Features], _Result]) -> _Result:
        with torch.inference_mode(), one_thread():
            parts = [*map(work, self._chunks(scenes))] or [work(blank_features(self.networks.roster))]
        return type(parts[0]).join(parts)[: len(scenes)]

    def _score(self, predictions: Predictions, motion: bool = True) -> Scores:
        shots, values = predictions.shots, self.networks.critic(predictions)
        weighted = shots.types[..., 0].mT[..., None] * values.actions[:, :, :4]
        options = torch.cat([weighted.sum(dim=2, keepdim=True), values.actions[:, :, 4:]], dim=2)
        points, q_ball, team_q_ball = options.mean(dim=0).numpy().astype(np.float64).transpose(2, 0, 1)
        types, probability = shots.handler_types, _probability(predictions.next_action)
        quality = released = points[:, SHOOT]
        in_time = predictions.features.seconds_left > HORIZON_SECONDS  # with less, shots are not selected
        arrives = np.full((len(points), 4), np.nan)
        if isinstance(values, StructuredValues):
            quality, released = predictions.released_quality.numpy(), predictions.released_points.numpy()
            arrives = values.arrives.double().sigmoid().mean(dim=0).numpy()
        return Scores(
            probability=probability if motion else _probability(predictions.factor_scores),
            option_points=points,
            q_ball=q_ball,
            team_q_ball=team_q_ball,
            shot_quality=quality,
            shot_type_probability=types.numpy(),
            shot_type_points=(weighted[..., 0].mean(dim=0) / types.clamp(min=1e-30)).numpy(),
            resampled_points=options[..., 0].transpose(0, 1).numpy(),
            released_points=released,
            arrives=arrives,
            motion_probability=probability,
            seconds_left=predictions.features.seconds_left,
            shot_allowance=self._shot_allowance * _refusal(probability[:, SHOOT]) * in_time,
            trusted=np.full(len(points), not self.card.no_skill),
        )

    def _suggest(self, features: Features) -> Suggestion:
        predictions = self.networks.predictions(features)
        scores, action = self._score(predictions), self.networks.actor(predictions)
        membership = torch.eye(6)[OPTION_OF_ACTION]
        shares = (action.discrete + 1e-12) * membership.T[scores.best_option]
        clear = torch.as_tensor(scores.best_is_clear)[:, None]
        discrete = torch.where(clear, shares / shares.sum(dim=1, keepdim=True), predictions.usual_actions)
        chosen = HybridAction(discrete, action.movement)
        points, q_ball, _ = self.networks.critic(predictions).of(chosen).mean(dim=0).numpy().T
        velocity = action.movement[:, :10].reshape(-1, 5, 2).numpy() * SPEED_SCALE
        return Suggestion(
            option=np.where(scores.best_is_clear, scores.best_option, NOBODY),
            shot_type=action.discrete[:, : len(SHOT_TYPES)].argmax(dim=1).numpy(),
            velocity=np.take_along_axis(velocity, features.order[:, :5, None].argsort(axis=1), axis=1),
            expected_points=points,
            q_ball=q_ball,
        )


def mills_ratio(probability: np.ndarray) -> np.ndarray:
    """Heckman's lambda(p) = phi(Phi^-1(p)) / p: the mean of a standard normal over its top share p."""
    share = torch.as_tensor(probability).clamp(1e-6, 1 - 1e-6)
    return (torch.exp(-(torch.special.ndtri(share) ** 2) / 2) / math.sqrt(math.tau) / share).numpy()


def _refusal(probability: np.ndarray) -> np.ndarray:
    """The gap between taken and refused shots, in standard deviations of the latent term of `mills_ratio`.

    Above a probability of one half it would grow without bound, on very few refusals, so it is capped there.
    """
    share = np.minimum(probability, 0.5)
    return mills_ratio(share) / (1 - share)


def _probability(scores: Tensor) -> np.ndarray:
    return scores.double().softmax(dim=1).numpy()
