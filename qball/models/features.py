"""The networks' inputs, scaled to about 1: one piece of code for training and for serving.

Every input is continuous in every position, so a drag is smooth, and defenders enter only through weighted
sums, so their order changes nothing. An unknown value is 0, with a flag that marks it unknown.
"""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from qball.arrays import capped
from qball.models.geometry import Geometry, unit, zero_nans
from qball.models.recipe import DISCOUNT_STEP_SECONDS
from qball.models.roster import Roster
from qball.scene import FORMAT, LAGS, Scene, ScenePlayer, Scenes

SPEED_SCALE = 10.0  # ft/s
PAPER_LAGS = np.arange(16) * DISCOUNT_STEP_SECONDS
_PAPER_FROM_OURS = np.stack([np.interp(PAPER_LAGS, LAGS, row) for row in np.eye(len(LAGS))], axis=1)
_CATCH_SECONDS = 0.8  # about when a pass that is coming would be caught
_BALL_REACH = 4.0  # ft; a ball further from its handler is a tracking fault
_SHOOTER_TRAITS = ("height", "dunk_share", "draws_fouls")
# The columns of `shooter` and of `clocks` that say how recently the shot clock was reset.
SHOOTER_FRESH_CLOCK, CLOCKS_FRESH_CLOCK = 11, 3
_REBOUND_HEIGHT_FEET = 9.5


def _decay(feet: np.ndarray, scale: float) -> np.ndarray:
    return np.exp(feet * (-1 / scale))


class Features(Geometry):
    def __init__(
        self, scenes: Scenes, roster: Roster, fold: np.ndarray | int = 0, device: torch.device | None = None
    ) -> None:
        super().__init__(scenes, roster, fold)
        self.device = device

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def columns(self, *columns: np.ndarray) -> Tensor:
        """Stack on a new last axis, broadcast to the first one's shape. A complex column gives two."""
        parts = [part for c in columns for part in ((c.real, c.imag) if c.dtype.kind == "c" else (c,))]
        stacked = np.empty((len(parts), *parts[0].shape), np.float32)
        for index, part in enumerate(parts):
            stacked[index] = part
        return self.tensor(stacked).movedim(0, -1)

    @cached_property
    def marking(self) -> np.ndarray:
        """(b, 5, 5) softmax weights that favour each attacker's nearest defender."""
        weights = _decay(self.gaps - self.gaps.min(axis=2, keepdims=True), 1.5)
        return weights / weights.sum(axis=2, keepdims=True)

    @cached_property
    def relative_velocity(self) -> np.ndarray:
        """(b, 5, 5) each defender's, less each attacker's, in units of `SPEED_SCALE`."""
        return (self.velocity[:, None, 5:] - self.velocity[:, :5, None]) / SPEED_SCALE

    @cached_property
    def closing_speed(self) -> np.ndarray:
        return -(self.relative_velocity * unit(self.offsets).conj()).real

    @cached_property
    def drive(self) -> np.ndarray:
        """(b, 5) each attacker's velocity as he faces the rim."""
        return self.velocity[:, :5] * self.facing_rim / SPEED_SCALE

    @cached_property
    def clocks(self) -> Tensor:
        """(b, n) time left, and time with the ball."""
        left, held = self.seconds_left, np.minimum(self.scenes.held_seconds, 10)
        return self.columns(
            left / 12 - 1,
            _decay(left, 2),
            _decay(left, 6),
            _decay(24 - left, 3),
            np.isnan(self.scenes.shot_clock),
            zero_nans(_decay(self.scenes.game_clock, 20)),
            held / 4,
            _decay(held, 0.5),
            _decay(held, 1.5),
        )

    @cached_property
    def attacker(self) -> Tensor:
        """(b, 5, n) his spot, motion, space and passing lane, and his traits. The ball is left out."""
        velocity = self.velocity[:, :5] / SPEED_SCALE
        earlier = self.earlier_velocity[:, :5] / SPEED_SCALE
        in_front = _decay(self.gaps, 8) * np.maximum(unit(self.rim_view).real, 0)
        goal_side = np.tanh((self.rim_distance[..., None] - np.abs(self.spots[:, None, 5:])) / 4)
        ahead = self.spots + self.velocity * _CATCH_SECONDS
        situation = self.columns(
            self.attackers / 20 - 0.8,
            self.rim_distance / 15 - 1.3,
            _decay(self.rim_distance, 6) * 2,
            np.tanh(self.beyond_arc / 2.5),
            np.abs(self.attackers.imag) / 12 - 1,
            self.drive,
            np.abs(velocity),
            earlier * self.facing_rim,
            np.abs(earlier),
            self.motion_known[:, :5],
            ~np.isnan(self.velocity_history[:, 1, :5]),
            np.minimum((self.marking * self.gaps).sum(axis=2), 25) / 6 - 1.3,
            capped((self.marking * self.rim_view).sum(axis=2), 20) / 6,
            (self.marking * self.closing_speed).sum(axis=2) * 2,
            (self.marking * np.abs(self.velocity[:, None, 5:])).sum(axis=2) / SPEED_SCALE,
            _decay(self.gaps, 4).sum(axis=2),
            in_front.sum(axis=2),
            goal_side.mean(axis=2),
            _decay(np.abs(ahead[:, :5]), 7) * 3 - 0.4,
            _decay(np.abs(ahead[:, None, 5:] - ahead[:, :5, None]), 4).sum(axis=2) * 1.5 - 0.8,
            self.pass_length / 15 - 1,
            _decay(self.pass_length, 6) * 2,
            self.facing_passer * self.facing_rim.conj(),
            _decay(self.lane_gaps, 3).sum(axis=2),
            velocity * self.facing_passer,
            velocity[:, :1] * self.facing_passer,
            earlier * self.facing_passer,
            earlier[:, :1] * self.facing_passer,
            np.arange(5) == 0,
        )
        return torch.cat([situation, self.tensor(self.traits[:, :5])], dim=-1)

    @cached_property
    def matchups(self) -> Tensor:
        """(b, 5, 5, n) each defender as each attacker sees him."""
        near = _decay(self.gaps, 6)
        earlier = self.earlier_velocity[:, None, 5:] / SPEED_SCALE
        return self.columns(
            near * 2,
            capped(self.rim_view, 20) / 8,
            capped(self.pass_view, 30) / 10,
            unit(self.rim_view) * near * 2,
            unit(self.pass_view) * near * 2,
            _decay(self.lane_gaps, 3) * 2,
            self.marking[:, :1],
            self.relative_velocity * self.facing_rim[..., None],
            self.relative_velocity * self.facing_passer[..., None],
            self.closing_speed,
            earlier * self.facing_rim[..., None],
            self.motion_known[:, None, 5:],
            self.trait("height")[:, None, 5:] / 2,
        )

    @cached_property
    def ball(self) -> Tensor:
        """(b, 5, n) how the handler holds and moves the ball, towards each teammate and towards the rim."""
        held_at = zero_nans(capped(self.ball_history[:, :2] - self.history[:, :2, 0], _BALL_REACH)) / 2
        now, before = held_at[:, :1], held_at[:, 1:]
        height = np.minimum(self.scenes.ball[:, :3, 2], 12) / 2.5 - 1.4
        velocity = self.ball_velocity[:, None] / SPEED_SCALE
        came_from = np.abs(self.ball_history[:, 2:3] - self.history[:, 2, :5])
        return self.columns(
            now * self.facing_passer,
            before * self.facing_passer,
            velocity * self.facing_passer,
            zero_nans(_decay(came_from, 4)),
            now * self.facing_rim[:, :1],
            before * self.facing_rim[:, :1],
            velocity * self.facing_rim[:, :1],
            np.abs(now),
            np.abs(velocity),
            *zero_nans(height).T[..., None],
            *np.isnan(height).T[..., None],
        )

    @cached_property
    def shooter(self) -> Tensor:
        """(b, 5, n) the inputs for each one's shot, except defenders. Teammates shoot off the catch."""
        held = np.where(np.arange(5) == 0, self.scenes.held_seconds[:, None], 0.4)
        left = self.seconds_left[:, None]
        return self.columns(
            np.minimum(self.rim_distance, 28) / 10 - 1.4,
            _decay(self.rim_distance, 4) * 3 - 0.6,
            _decay(self.rim_distance, 10) * 3 - 1,
            np.tanh(self.attackers.real / 4),
            np.tanh(self.beyond_arc / 3),
            self.drive.real * 1.5,
            np.abs(self.drive.imag) * 1.5,
            np.abs(self.earlier_velocity[:, :5]) / SPEED_SCALE,
            ~self.motion_known[:, :5],
            _decay(held, 1.5) * 2 - 1,
            _decay(left, 3) * 2,
            _decay(24 - left, 3) * 2,
            *(self.trait(name)[:, :5] * _decay(self.rim_distance, 12) for name in _SHOOTER_TRAITS),
        )

    @cached_property
    def rebound(self) -> Tensor:
        """(b, 2) how surely the ball was up at the rim in the last second and a half, and in the last four.

        This marks a put-back; a fresh shot clock does not. The last half second is left out, because
        a high ball then is the shot itself.
        """
        high = 0.5 + 0.5 * np.tanh(self.scenes.ball[:, 2:, 2] - _REBOUND_HEIGHT_FEET)
        at_rim = zero_nans(high * _decay(np.abs(self.ball_history[:, 2:]) ** 2, 50))
        return self.columns(at_rim[:, :2].max(axis=1) * 2, at_rim.max(axis=1) * 2)

    @cached_property
    def contest(self) -> Tensor:
        """(b, 5, 5, n) each defender's contest, except his distance, so a closeout does not change it."""
        ahead = self.rim_view.real / np.maximum(self.gaps, 0.5)
        inside = _decay(self.rim_distance, 8)[..., None]
        height = self.trait("height")
        return self.columns(
            ahead,
            ahead * inside * 2,
            (height[:, None, 5:] - height[:, :5, None]) / 2,
            height[:, None, 5:] * inside,
            self.closing_speed,
            np.abs(self.velocity[:, None, 5:]) / SPEED_SCALE,
        )

    @cached_property
    def pass_risk(self) -> Tensor:
        """(b, 4, n) what makes each pass hard, apart from the defenders."""
        inside, speed = _decay(self.rim_distance, 8) * 2, np.abs(self.drive)
        length = self.pass_length[:, 1:] / 15 - 1
        unknown = ~self.motion_known[:, 1:5]
        return self.columns(length, inside[:, 1:], inside[:, :1], speed[:, 1:], speed[:, :1], unknown)

    @cached_property
    def pass_cover(self) -> Tensor:
        """(b, 4, n) the density of defenders in each lane and on each receiver."""
        lanes = self.lane_gaps[:, 1:]
        covers = (_decay(lanes**2, 6), _decay(lanes, 4), _decay(self.gaps[:, 1:], 4))
        return self.columns(*(cover.sum(axis=2) for cover in covers))

    @cached_property
    def relative_history(self) -> Tensor:
        """(b, steps, n), oldest first: the handler's path, and the shape of both teams."""
        past = self.history[:, :-1]
        handler = past[..., :1]
        drive = self.velocity_history[..., 0] * unit(-handler[..., 0]).conj() / SPEED_SCALE
        speeds = np.abs(self.velocity_history) / SPEED_SCALE
        from_rim = np.abs(past)
        steps = self.columns(
            ~np.isnan(drive),
            from_rim[..., 0] / 15 - 1.3,
            drive.real,
            np.abs(drive.imag),
            _decay(np.abs(past[..., 5:] - handler), 4).sum(axis=2),
            from_rim[..., 1:5].mean(axis=2) / 15 - 1.3,
            from_rim[..., 5:].mean(axis=2) / 15 - 1,
            _decay(from_rim[..., 1:5], 8).sum(axis=2),
            _decay(from_rim[..., 5:], 8).sum(axis=2) - 1,
            speeds[..., 1:5].mean(axis=2),
            speeds[..., 5:].mean(axis=2),
            np.minimum(np.abs(self.ball_history[:, :-1] - handler[..., 0]), 30) / 15,
        )
        return steps.nan_to_num().flip(1)

    @cached_property
    def raw_history(self) -> Tensor:
        """(b, 16, n), oldest first: Yanai et al.'s M_t, the coordinates and clocks every 0.24 s."""
        points = np.concatenate([self.history, self.ball_history[..., None]], axis=2) / 50
        points = zero_nans(np.where(np.isnan(points), points[:, :1], points))
        steps = self.columns(
            zero_nans(self.scenes.ball[..., 2]) / 10,
            *points.transpose(2, 0, 1),
            (self.seconds_left[:, None] + LAGS) / 24,
            zero_nans(self.scenes.game_clock)[:, None] / 720,
        )
        return (self.tensor(_PAPER_FROM_OURS.astype(np.float32)) @ steps).flip(1)

    @cached_property
    def recent_movement(self) -> Tensor:
        """(b, 13) the current movement as an action: five attackers' vx, vy; the ball's vx, vy, vz."""
        moving = np.column_stack([self.velocity[:, :5], self.ball_velocity]) / SPEED_SCALE
        return torch.nn.functional.pad(self.columns(moving).flatten(1), (0, 1))


def blank_features(roster: Roster) -> Features:
    """Features of one scene with everyone at one spot, from which a network reads its input sizes."""
    five = [ScenePlayer(x=0, y=0)] * 5
    scene = Scene(format=FORMAT, handler=0, held_seconds=0, shot_clock=0, offense=five, defense=five)
    return Features(Scenes.of([scene]), roster)
