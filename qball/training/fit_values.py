"""Fitting the critic and actor by either recipe: DDPG on recorded play, a replay buffer and soft targets."""

import copy
import math
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, relu

from qball.game import NOBODY, SHOT_TYPES
from qball.models.actor import ACTIONS, HybridAction, action_probabilities
from qball.models.critic import StructuredValues, ball_terms
from qball.models.predictions import Predictions
from qball.plays.rewards import q_ball_rewards
from qball.scene import Scenes
from qball.training.augmentation import masked
from qball.training.constraints import double_team, into_lane
from qball.training.dataset import Dataset
from qball.training.loop import MOST_ROWS, Fitting, annealed, chunks, decay_groups, mean_over
from qball.training.replay_buffer import Episodes, ReplayBuffer

_CONSTRAINED_ROWS = 24
_CONSTRAINT_MARGINS = np.array([0.01, 0.3], np.float32)  # points: for the lane, and for the double team
_CONSTRAINT_WEIGHT = 0.1
_ARRIVAL_WEIGHT = 0.2
_MOVEMENT_WEIGHT = 0.1
_ACTOR_DECAY_SHARE = 0.1  # movement is far less noisy than points
_ACTOR_ROWS = 128  # of each batch; the actor has less to learn than the critic


def fit_values(fitting: Fitting) -> dict[str, Any]:
    """Needs the next-action model and the shot model fitted already."""
    networks, recipe = fitting.networks, fitting.networks.recipe
    learner = _Learner(fitting)
    if not recipe.shot_model:
        learner.fit_ball_flight()
    optimiser = getattr(torch.optim, recipe.optimiser)(
        decay_groups(networks.critic, recipe.critic_rate, recipe.weight_decay)
        + decay_groups(networks.actor, recipe.actor_rate, recipe.weight_decay * _ACTOR_DECAY_SHARE)
    )
    batches = math.ceil(min(len(learner.episodes.rows), MOST_ROWS) / recipe.batch)
    steps = max(recipe.epochs * batches, 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda s: annealed(s / steps) if recipe.anneal else 1
    )
    buffer = ReplayBuffer(recipe.buffer, fitting.random)
    buffer.add(fitting.random.permutation(learner.episodes.rows))

    errors: list[float] = []
    kept = None
    for _ in range(recipe.epochs if batches else 0):
        for rows in buffer.epoch(learner.episodes, recipe.batch, batches):
            optimiser.zero_grad()
            learner.critic_loss(rows).backward(inputs=list(networks.critic.parameters()))
            learner.actor_loss(rows[:_ACTOR_ROWS]).backward(inputs=list(networks.actor.parameters()))
            optimiser.step()
            networks.critic.ignore_fresh_clock()
            schedule.step()
            _soft_update(learner.target_critic, networks.critic, recipe.soft_update)
            _soft_update(learner.target_actor, networks.actor, recipe.soft_update)
            fitting.progress(schedule.last_epoch, steps, "Fitting the critic and actor")
        errors.append(learner.validation_error())
        if errors[-1] == min(errors):
            kept = copy.deepcopy(networks.state_dict())
    if kept is not None:
        networks.load_state_dict(kept)
    return {"critic_validation_error_by_epoch": errors}


@torch.no_grad()
def _soft_update(target: nn.Module, network: nn.Module, rate: float) -> None:
    for slow, fast in zip(target.parameters(), network.parameters(), strict=True):
        slow.lerp_(fast, rate)


class _Learner:
    def __init__(self, fitting: Fitting) -> None:
        self.fitting, self.networks, self.recipe = fitting, fitting.networks, fitting.networks.recipe
        # `to` packs a copied LSTM's weights together again on a GPU.
        self.target_critic = copy.deepcopy(self.networks.critic).to(self.networks.device)
        self.target_actor = copy.deepcopy(self.networks.actor).to(self.networks.device)
        self.episodes = Episodes(fitting.training, self.recipe, self._rewards(fitting.training))
        self.held_out = Episodes(fitting.validation, self.recipe, self._rewards(fitting.validation))
        self.drawn = fitting.resampled_games()

    def _predictions(self, data: Dataset, rows: np.ndarray, scenes: Scenes | None = None) -> Predictions:
        scenes = data.scenes[rows] if scenes is None else scenes
        if data is self.fitting.training:
            return self.networks.predictions(self.fitting.features(scenes, rows))
        return self.networks.predictions(self.networks.features(scenes))

    def _training_scenes(self, rows: np.ndarray) -> Scenes:
        scenes = self.fitting.training.scenes[rows]
        return masked(scenes, self.fitting.random) if self.recipe.relative_inputs else scenes

    @torch.no_grad()
    def fit_ball_flight(self) -> None:
        """Fit each action's usual ball flight, which the paper's critic needs as an input."""
        training, tensor = self.fitting.training, self.fitting.tensor
        # The normal equations of each action's least squares, with a ridge towards its initial weights.
        flight = self.networks.critic.ball_flight
        squares, products = torch.eye(3, device=flight.device).repeat(ACTIONS, 1, 1), flight.clone()
        for rows in chunks(self.episodes.rows):
            predictions = self._predictions(training, rows)
            taken, terms = self._taken(training, rows, predictions).discrete, ball_terms(predictions.features)
            squares += torch.einsum("ba,baxt,baxu->atu", taken, terms, terms)
            products += torch.einsum("ba,baxt,bx->at", taken, terms, tensor(training.movement[rows, 10:]))
        flight.copy_(torch.linalg.solve(squares, products))

    def _rewards(self, data: Dataset) -> np.ndarray:
        """(possessions, 3). With a shot model, a shot's reward is its expected points: far less noisy."""
        q_ball = q_ball_rewards(data.possessions, self.networks.roster.free_throw_rate)
        rewards = np.column_stack([data.possessions["points"].to_numpy(float), q_ball, q_ball])
        for rows in chunks(data.where("shot_release", "has_outcome")) if self.recipe.shot_model else ():
            worth = self._predictions(data, rows).released_points
            rewards[data.column("possession")[rows]] = worth.cpu().numpy()[:, None]
        return rewards

    def _taken(self, data: Dataset, rows: np.ndarray, predictions: Predictions) -> HybridAction:
        """The recorded action. The paper's recipe sees the logged shot type; ours, the predicted mix."""
        option, shot_type = data.column("next_action")[rows], data.column("shot_type")[rows]
        types = predictions.shots.handler_types
        if not self.recipe.shot_model:
            logged = self.fitting.tensor(np.eye(len(SHOT_TYPES), dtype=np.float32)[shot_type])
            types = torch.where(self.fitting.tensor(shot_type[:, None] != NOBODY), logged, types)
        chosen = self.fitting.tensor(np.eye(6, dtype=np.float32)[option])
        return HybridAction(action_probabilities(chosen, types), self.fitting.tensor(data.movement[rows]))

    @torch.no_grad()
    def _targets(self, rows: np.ndarray) -> Tensor:
        """(critics, b, 3)"""
        training, tensor = self.fitting.training, self.fitting.tensor
        step = self.episodes.after(
            rows, self.fitting.random.exponential(self.recipe.lookahead_seconds, len(rows))
        )
        predictions = self._predictions(training, step.next_rows)
        if self.recipe.follows_actor:
            action = self.target_actor(predictions)
        else:
            action = self._taken(training, step.next_rows, predictions)
        return tensor(step.reward) + tensor(step.discount) * self.target_critic(predictions).of(action)

    def critic_loss(self, rows: np.ndarray) -> Tensor:
        training, scenes = self.fitting.training, self._training_scenes(rows)
        predictions = self._predictions(training, rows, scenes)
        values, taken = self.networks.critic(predictions), self._taken(training, rows, predictions)
        targets = self._targets(rows)
        if not isinstance(values, StructuredValues):
            return (values.of(taken) - targets).square().mean()

        weights = self.drawn[:, self.fitting.column("game", rows)]
        average = (values.actions * taken.discrete[..., None]).sum(dim=2)
        moved = average.detach() + values.gain(taken)[:, None]
        return (
            (weights * (average - targets).square().sum(dim=2)).mean()
            + (moved - targets)[..., 0].square().mean()
            + _MOVEMENT_WEIGHT * (values.usual_and_slope[0] - taken.movement[:, :10]).square().mean()
            + _ARRIVAL_WEIGHT * self._arrival_loss(values, rows, weights)
            + _CONSTRAINT_WEIGHT * self._constraint_loss(scenes, rows)
            + self.recipe.embedding_penalty * self.networks.critic.encoder.embedding_size()
        )

    def _arrival_loss(self, values: StructuredValues, rows: np.ndarray, weights: Tensor) -> Tensor:
        training, tensor = self.fitting.training, self.fitting.tensor
        receiver = tensor((training.column("next_action")[rows] - 1).clip(0, 3))
        logits = values.arrives[:, torch.arange(len(rows)), receiver]
        # A pass that is knocked out of bounds, or fumbled and recovered, loses nothing.
        lost = ~training.column("completed")[rows] & (self.episodes.after(rows, 0.0).discount[:, 0] == 0)
        arrived = tensor(~lost).float().expand_as(logits)
        return binary_cross_entropy_with_logits(
            logits, arrived, weights * tensor(training.column("passes")[rows])
        )

    def _constraint_loss(self, scenes: Scenes, rows: np.ndarray) -> Tensor:
        """A hinge loss: a pass must lose value to a defender in its lane, and to two on its receiver."""
        fitting, scenes, rows = self.fitting, scenes[:_CONSTRAINED_ROWS], rows[:_CONSTRAINED_ROWS]
        pairs = into_lane(scenes, fitting.random) + double_team(scenes, fitting.random)
        predictions = self._predictions(
            fitting.training, np.tile(rows, 4), Scenes.join([pairs.before, pairs.after])
        )
        before, after = self.networks.critic(predictions).actions[..., 0].chunk(2, dim=1)
        rise = (after - before)[:, torch.arange(2 * len(rows)), pairs.column + len(SHOT_TYPES) - 1]
        margins = fitting.tensor(np.repeat(_CONSTRAINT_MARGINS, len(rows)))
        return (relu(rise + margins) * fitting.tensor(pairs.applies)).mean()

    def actor_loss(self, rows: np.ndarray) -> Tensor:
        """Minus the critic's value of the actor's action, plus a penalty for differing from real play."""
        training = self.fitting.training
        predictions = self._predictions(training, rows, self._training_scenes(rows))
        action = self.networks.actor(predictions)
        values = self.networks.critic(predictions).of(action)
        if not self.recipe.imitation:
            return -values[..., 1].mean()
        usual = predictions.usual_actions
        divergence = (action.discrete * ((action.discrete + 1e-9) / (usual + 1e-9)).log()).sum(dim=1)
        moved = self.fitting.tensor(training.movement[rows])
        distance = (action.movement - moved)[:, :10].square().sum(dim=1)
        penalty = self.recipe.embedding_penalty * self.networks.actor.encoder.embedding_size()
        return -values[..., 0].mean() + self.recipe.imitation * (divergence + distance).mean() + penalty

    def validation_error(self) -> float:
        """The squared error of the option taken's expected points, against its episode's reward."""
        validation = self.fitting.validation

        def error(rows: np.ndarray) -> Tensor:
            predictions = self._predictions(validation, rows)
            taken = self._taken(validation, rows, predictions).discrete
            points = (self.networks.critic(predictions).actions[..., 0].mean(dim=0) * taken).sum(dim=1)
            reward = self.fitting.tensor(self.held_out.after(rows, np.inf).reward[:, 0])
            return (points - reward).square().mean()

        return mean_over(self.held_out.rows, error)
