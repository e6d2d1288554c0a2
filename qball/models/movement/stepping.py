"""The one step that every simulation takes."""

import numpy as np
import torch
from torch import Tensor

from qball.errors import InputError
from qball.game import NOBODY
from qball.models.layers import one_thread
from qball.models.movement import COVERAGES, MovementState, Routes
from qball.models.movement.features import STEP_FEET, movement_features
from qball.models.movement.network import MovementNetwork
from qball.models.roster import Roster

_CHUNK = 256  # moments at a time, so that the arrays stay in the processor's cache
# A coverage concerns a defender by how far it changes his step: not at all, and fully.
_CONCERN_FEET = (0.1, 0.4)
_DISCIPLINE = 0.85  # the share of his sampling noise that he then loses
# Classifier-free guidance multiplies that change. Without a limit, a trapper overruns the ball.
_GUIDANCE, _MOST_GUIDANCE_FEET = 3.5, 0.8


class Movement:
    """The network, with the roster that gives it the players' traits. It holds no ids of its own."""

    def __init__(self, network: MovementNetwork, roster: Roster) -> None:
        self.network, self.roster = network, roster

    def step(
        self,
        state: MovementState,
        routes: Routes,
        coverage: str | np.ndarray | None = None,
        noise: np.ndarray | None = None,
    ) -> np.ndarray:
        """(b, 10, 2) where everyone is one beat later: the best estimate, or with `noise` one sample.

        `noise` is (b, 10, NOISE) standard normals. `coverage` is a name, or (b,) indices or NOBODY.
        Fixed players are where `routes` says. No physical limit is applied.
        """
        asked = np.broadcast_to(_coverage_indices(coverage), len(state))
        steps = np.empty((len(state), 10, 2), np.float32)
        with torch.inference_mode(), one_thread():
            for start in range(0, len(state), _CHUNK):
                rows = slice(start, start + _CHUNK)
                steps[rows] = self._steps(
                    state[rows], routes[rows], asked[rows], None if noise is None else noise[rows]
                )
        fixed = routes.players[:, 0]
        return np.where(np.isnan(fixed), state.players[:, 0] + steps * STEP_FEET, fixed).astype(np.float32)

    def rollout(
        self,
        state: MovementState,
        routes: Routes,
        coverage: str | np.ndarray | None = None,
        noise: np.ndarray | None = None,
    ) -> np.ndarray:
        """(b, n, 10, 2) a step for each of the n beats of `routes`, with `noise` (b, n, 10, NOISE).

        It decides nothing: the ball moves only as `routes` says.
        """
        players = np.empty(routes.players.shape, np.float32)
        for beat in range(routes.handler.shape[1]):
            players[:, beat] = self.step(
                state, routes.after(beat), coverage, None if noise is None else noise[:, beat]
            )
            state = state.advanced(players[:, beat], routes.ball[:, beat], routes.handler[:, beat])
        return players

    def _steps(
        self, state: MovementState, routes: Routes, coverage: np.ndarray, noise: np.ndarray | None
    ) -> np.ndarray:
        features = movement_features(state, routes, self.roster, coverage, estimated=noise is None)
        answer = self.network(features)
        steps = answer.estimate if noise is None else answer.sample(torch.tensor(noise, dtype=torch.float32))
        if len(asked := np.flatnonzero(coverage != NOBODY)):
            steps[asked, 5:] = self._covering(
                state[asked], routes[asked], coverage[asked], steps[asked], estimated=noise is None
            )[:, 5:]
        return steps.numpy()

    def _covering(
        self, state: MovementState, routes: Routes, coverage: np.ndarray, steps: Tensor, estimated: bool
    ) -> Tensor:
        """`steps`, with each player held to the coverage as far as it concerns him.

        He does not know of a pass that is yet to be thrown, or he would leave the ball before it has gone.
        """
        features = movement_features(state, routes.without_later_passes(), self.roster, coverage, estimated)
        told = self.network(features)
        features.tokens[..., -len(COVERAGES) :] = 0  # a token ends with the coverage
        effect = told.estimate - self.network(features).estimate
        feet = effect.norm(dim=-1, keepdim=True) * STEP_FEET
        concerned = ((feet - _CONCERN_FEET[0]) / (_CONCERN_FEET[1] - _CONCERN_FEET[0])).clamp(0, 1)
        guidance = effect * (_MOST_GUIDANCE_FEET / feet).clamp(max=_GUIDANCE - 1)
        planned = told.estimate if estimated else told.estimate + told.reaction(steps)
        return steps + concerned * (_DISCIPLINE * (planned - steps) + guidance)


def _coverage_indices(coverage: str | np.ndarray | None) -> np.ndarray | int:
    if not isinstance(coverage, str):
        return NOBODY if coverage is None else coverage
    if coverage not in COVERAGES:
        raise InputError(f"There is no coverage {coverage!r}: choose from {', '.join(COVERAGES)}.")
    return COVERAGES.index(coverage)
