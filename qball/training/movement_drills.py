"""Priors for drawn plays: real scenes with drawn routes, and a penalty wherever the defense answers absurdly.

A recording is confounded. A handler attacks *because* he is not trapped, and a man stands still with the ball
*because* he is no threat. A coach's routes are fixed whatever the defense does, so they need these as well.
Each penalty is in feet, and is 0 once its rule holds. A spot is a complex number.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from qball import court
from qball.court import RIM_SPOT
from qball.game import NOBODY
from qball.models.movement import COVERAGES, NOISE, MovementState, Routes
from qball.models.movement.features import STEP_FEET, MovementFeatures, movement_features
from qball.models.movement.network import NextSteps
from qball.models.roster import TRAITS, Roster
from qball.scene import BEAT_SECONDS
from qball.training.drill_scenes import (
    GUARD,
    HANDLER,
    PARTNER,
    PARTNERS_MAN,
    SECONDS,
    DrillScenes,
    ball_screen,
    drawn_route,
)
from qball.training.movement_data import Beats

_ROWS = 48  # of one drill: that many scenes, or half as many with and without the action
_RIM = torch.tensor(RIM_SPOT, dtype=torch.complex64)
_TIGHT_FEET = 3.0  # nobody is asked to come nearer than this
# No recording anchors a drill, so without these a defender learns to leap wherever a rule wants him.
_SWERVE_FEET = 3.0  # from one step to the next: nine in ten real changes at a ball screen are less
_SWERVE_WEIGHT, _EFFORT_WEIGHT = 3.0, 0.08  # of each foot past that, and of every foot
_ON_BALL_FEET = 5.5  # until the screen, the handler's man stays this near
_SHOOTER_QUANTILE = 0.3  # this share of the players, by how often they shoot threes, at each end

Penalty = Callable[[Tensor, Tensor], Tensor]  # (n, 10) spots and (n,) seconds since the action -> (n,) feet


@dataclass
class Drill:
    """Scenes that the network plays on, a beat at each step of training.

    Where it is `paired`, the second half of the rows are the first without the action, and are only compared.
    """

    state: MovementState
    routes: Routes
    action_seconds: np.ndarray  # (scenes,)
    penalty: Penalty
    lasts_seconds: float  # after the action
    coverage: int = NOBODY
    random: np.random.Generator | None = None  # to sample the steps; else they are best estimates
    paired: bool = True

    @property
    def finished(self) -> bool:
        beats = self.state.steps[0]
        return beats * BEAT_SECONDS > self.action_seconds.max() + self.lasts_seconds or beats >= len(SECONDS)

    def features(self, roster: Roster) -> MovementFeatures:
        coverage = np.full(len(self.state), self.coverage)
        return movement_features(self.state, self.routes, roster, coverage, estimated=self.random is None)

    def advance(self, answer: NextSteps) -> tuple[Tensor, Tensor]:
        """Take the steps of `answer`. Give their mean penalty, and the mean price of their changes."""
        steps = answer.estimate if self.random is None else answer.mean  # noise would drown a comparison
        if self.random is not None and not self.paired:
            steps = answer.sample(
                torch.from_numpy(self.random.standard_normal((len(steps), 10, NOISE), np.float32))
            )
        fixed = torch.from_numpy(self.routes.players[:, 0])
        players = torch.where(
            fixed.isnan(), torch.from_numpy(self.state.players[:, 0]) + steps * STEP_FEET, fixed
        )
        now, before = torch.from_numpy(self.state.players[:, :2, 5:]).unbind(dim=1)
        swerve = (players[:, 5:] - now - (now - before).nan_to_num()).norm(dim=-1)
        jerky = (swerve - _SWERVE_FEET).relu() * _SWERVE_WEIGHT + swerve * _EFFORT_WEIGHT
        self.state = self.state.advanced(
            players.detach().numpy(), self.routes.ball[:, 0], self.routes.handler[:, 0]
        )
        self.routes = self.routes.after(1)
        since = torch.from_numpy(self.state.steps[0] * BEAT_SECONDS - self.action_seconds)
        broken = self.penalty(torch.view_as_complex(players), since) * (since <= self.lasts_seconds)
        return broken.mean(), jerky.sum(dim=1).mean()


def drill_steps(beats: Beats, roster: Roster, random: np.random.Generator) -> Iterator[Drill]:
    """The drill for each step of training; the kinds take turns. Nothing, where no scene suits them."""
    scenes = DrillScenes(beats, random)
    kinds: list[Callable[[DrillScenes], Drill]] = [
        _screen,
        _drive,
        _closeout,
        partial(_shooters, roster),
        _drive,
    ]
    kinds += [partial(_covered, name) for name in COVERAGES]
    drills: list[Drill | None] = [None] * len(kinds)
    while len(scenes.rows):
        for index, drill in enumerate(drills):
            if drill is None or drill.finished:
                drill = drills[index] = kinds[index](scenes)
                drill.random = random if random.random() < (0.3 if drill.paired else 0.4) else None
            yield drill


def _gap(spots: Tensor, first: int, second: int) -> Tensor:
    return (spots[:, first] - spots[:, second]).abs()


def _halves(feet: Tensor) -> tuple[Tensor, Tensor]:
    """With the action, and without it."""
    return feet[: len(feet) // 2], feet[len(feet) // 2 :].detach()


def _nearer(feet: Tensor, by: float, at_first: np.ndarray) -> Tensor:
    """How far a gap is from being `by` feet less than without the action, and less than it was `at_first`."""
    acted, unchanged = _halves(feet)
    return (
        acted - torch.minimum(unchanged - by, torch.from_numpy(at_first) - by / 2).clamp(min=_TIGHT_FEET)
    ).relu()


def _screen(scenes: DrillScenes) -> Drill:
    """A screen leaves the handler further from his man, and from the nearest defender."""

    def penalty(spots: Tensor, since: Tensor) -> Tensor:
        feet = (spots[:, 5:] - spots[:, HANDLER, None]).abs()
        (nearest, usually), (own, own_usually) = _halves(feet.amin(dim=1)), _halves(feet[:, 0])
        freed = (usually + 0.8 - nearest).relu() + (own_usually + 0.8 - own).relu() / 2
        return torch.where(since > 0, freed, (own - _ON_BALL_FEET).relu())

    state, screened, before, alone, passes_by = ball_screen(scenes, _ROWS // 2)
    return Drill(MovementState.join([state, before]), Routes.join([screened, alone]), passes_by, penalty, 1.6)


def _covered(coverage: str, scenes: DrillScenes) -> Drill:
    """The two defenders at a screen do what the coverage means, however the handler attacks."""
    state, screened, _, _, passes_by = ball_screen(scenes, _ROWS)
    thrown = passes_by + scenes.between(1, 4.5, passes_by)  # often too late to matter
    screened.handler[thrown[:, None] < SECONDS] = PARTNER
    beat = (passes_by / BEAT_SECONDS).astype(int)
    screen_feet = torch.from_numpy(court.rim_distance(screened.players[np.arange(_ROWS), beat, PARTNER]))

    def penalty(spots: Tensor, since: Tensor) -> Tensor:
        guard, big = _gap(spots, GUARD, HANDLER), _gap(spots, PARTNERS_MAN, HANDLER)
        if coverage == "trap":
            rim_feet = (spots[:, [HANDLER, GUARD, PARTNERS_MAN]] - _RIM).abs()
            overrun = (rim_feet[:, 1:] - rim_feet[:, :1] + 1).relu().sum(dim=1)
            return ((guard - 4).relu() + (big - 4.5).relu()) * (since > -0.1) + overrun
        sagging, left_behind = (guard - _ON_BALL_FEET).relu(), _gap(spots, GUARD, PARTNER)
        if coverage == "switch":
            taken = ((big - 5.5).relu() + (big + 2 - guard).relu()) * (since > 0.5)
            return torch.where(since > 0, (left_behind - 4).relu() + taken, sagging)
        too_high = ((spots[:, PARTNERS_MAN] - _RIM).abs() - (screen_feet - 9).clamp(min=8)).relu()
        return too_high * (since > -0.8) * (since < 1) + sagging * ((since < 0) | (since > 0.8))

    return Drill(state, screened, passes_by, penalty, 2.4, COVERAGES.index(coverage), paired=False)


def _drive(scenes: DrillScenes) -> Drill:
    """When the handler reaches the paint, a second defender is nearer that spot than if he had stayed out."""
    state, spots = scenes.draw(_ROWS // 2, np.abs)
    handler, stayed = spots[:, HANDLER], scenes.standing(spots)
    end, speed = scenes.near_rim(2, 10, handler), scenes.between(9, 17, handler)
    starts = scenes.between(-1, 1, handler).clip(0)
    drove = replace(stayed, players=stayed.players.copy())
    drove.players[:, :, HANDLER] = drawn_route([handler, end], starts, speed)

    at_first = np.abs(spots[:, PARTNERS_MAN:] - end[:, None]).min(axis=1)

    def penalty(spots: Tensor, since: Tensor) -> Tensor:
        feet = (spots[:, PARTNERS_MAN:] - torch.from_numpy(np.tile(end, 2))[:, None]).abs()
        return _nearer(feet.amin(dim=1), 2.2, at_first) * (since > -0.3)

    arrives = starts + np.abs(end - handler) / speed
    return Drill(MovementState.join([state, state]), Routes.join([drove, stayed]), arrives, penalty, 1.0)


def _outside(scenes: DrillScenes) -> Callable[[np.ndarray], np.ndarray]:
    return lambda five: np.abs(court.beyond_arc(court.xy_of(five)) - 1) + scenes.between(0, 3, five)


def _closeout(scenes: DrillScenes) -> Drill:
    """After a catch, the receiver's man is nearer than he would have been without the pass."""
    state, spots = scenes.draw(_ROWS // 2, _outside(scenes))
    held, thrown = scenes.standing(spots), scenes.between(0, 1.5, spots[:, 0])
    passed = replace(
        held, handler=np.where(thrown[:, None] < SECONDS, PARTNER, HANDLER), ball=held.ball.copy()
    )
    ends, speed = [spots[:, HANDLER], spots[:, PARTNER]], scenes.between(25, 40, thrown)
    passed.ball[:], at_first = drawn_route(ends, thrown, speed), np.abs(spots[:, PARTNERS_MAN] - ends[1])

    def penalty(spots: Tensor, since: Tensor) -> Tensor:
        return _nearer(_gap(spots, PARTNERS_MAN, PARTNER), 2.2, at_first) * (since > 0.4)

    caught = thrown + np.abs(ends[1] - ends[0]) / speed
    return Drill(MovementState.join([state, state]), Routes.join([passed, held]), caught, penalty, 2.0)


def _shooters(roster: Roster, scenes: DrillScenes) -> Drill:
    """At the arc, with or without the ball, a three-point shooter is guarded closer than a non-shooter."""
    state, spots = scenes.draw(_ROWS // 2, _outside(scenes))
    slot = int(scenes.random.choice([HANDLER, PARTNER]))
    ranked = roster.player_ids[roster.traits[0, :, TRAITS.index("three_share")].argsort()]
    few, both = int(len(ranked) * _SHOOTER_QUANTILE) + 1, MovementState.join([state, state])
    both.player_ids[:, slot] = np.ravel(
        [scenes.random.choice(ids[:few], len(state)) for ids in (ranked[::-1], ranked)]
    )
    outside = torch.from_numpy(court.beyond_arc(court.xy_of(spots[:, slot])) > -3)

    def penalty(spots: Tensor, since: Tensor) -> Tensor:
        shooter, other = _gap(spots, 5 + slot, slot).chunk(2)
        return (shooter - other + 0.6).relu() * outside * (since > 0)

    return Drill(both, Routes.join([scenes.standing(spots)] * 2), np.ones(len(state)), penalty, 2.5)
