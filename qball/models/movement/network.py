"""Attention over the ten players, and two answers for each: a best estimate of his step, and its spread."""

from dataclasses import dataclass, fields
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad, softplus

from qball.models.card import MovementSizes
from qball.models.movement.features import TOKEN_SIZE, MovementFeatures

COMPONENTS = 5  # Gaussians in each player's mixture
_OUTPUTS = [2, COMPONENTS * 6, 8]  # the first three fields of `NextSteps`
_PAIR_FEATURES = 3
_PAIR_SCALE = 5.0  # so that the few biases of attention learn as fast as the matrices
_LEAST_SPREAD = 0.02  # in steps' units: the tracking is no finer


@dataclass(frozen=True)
class NextSteps:
    """Each player's next step, in units of `STEP_FEET`.

    A sample is drawn for the handler, then his teammates, then the defense. Each is shifted by a learned
    share of how far the handler, and a defender's own man, strayed from their means in this same step.
    Otherwise everyone would react a whole beat late.
    """

    estimate: Tensor  # (b, 10, 2) the point with the least expected distance from the real step
    mixture: Tensor  # (b, 10, COMPONENTS, 6): a logit, a mean, two spreads and a shear
    gains: Tensor  # (b, 10, 2, 4) on the surprise in the handler's step, and in his man's
    handler: Tensor  # as in `MovementFeatures`, and so is `free`
    free: Tensor
    matchups: Tensor  # (b, 5, 10) for each defender

    def __getitem__(self, rows: Tensor | slice) -> "NextSteps":
        return NextSteps(*(getattr(self, field.name)[rows] for field in fields(self)))

    @cached_property
    def mean(self) -> Tensor:
        """(b, 10, 2) of the mixture."""
        return (self.mixture[..., :1].softmax(dim=2) * self.mixture[..., 1:3]).sum(dim=2)

    def log_likelihood(self, steps: Tensor) -> Tensor:
        """(b, 10) of `steps` (b, 10, 2), up to a constant."""
        logit, mean, spread, shear = self.mixture.split([1, 2, 2, 1], dim=-1)
        spread = softplus(spread) + _LEAST_SPREAD
        x, y = (((steps - self.reaction(steps))[:, :, None] - mean) / spread).unbind(dim=-1)
        density = -(x**2 + (y - shear[..., 0] * x) ** 2) / 2 - spread.log().sum(dim=-1)
        return (logit[..., 0].log_softmax(dim=-1) + density).logsumexp(dim=-1)

    def sample(self, noise: Tensor) -> Tensor:
        """(b, 10, NOISE) standard normals -> (b, 10, 2)."""
        x, y, pick = noise.split(1, dim=-1)
        below = self.mixture[..., 0].softmax(dim=-1).cumsum(dim=-1)[..., :-1]
        chosen = (below < torch.special.ndtr(pick)).sum(dim=-1)
        component = self.mixture.take_along_dim(chosen[..., None, None], dim=2)[:, :, 0]
        _, mean, spread, shear = component.split([1, 2, 2, 1], dim=-1)
        own = mean + (softplus(spread) + _LEAST_SPREAD) * torch.cat([x, y + shear * x], dim=-1)
        # The first round settles the attackers, whom the defenders answer in the second.
        return own + self.reaction(own + self.reaction(own))

    def reaction(self, steps: Tensor) -> Tensor:
        """(b, 10, 2) each player's answer to how far the others' `steps` stray from their means."""
        strayed = ((steps - self.mean) * self.free[..., None]).detach()
        of_handler = (self.handler[:, None] @ strayed) * (1 - self.handler[..., None])
        surprises = torch.cat([of_handler, pad(self.matchups @ strayed, (0, 0, 5, 0))], dim=-1)
        return (self.gains * surprises[:, :, None]).sum(dim=-1)


class MovementNetwork(nn.Module):
    def __init__(self, sizes: MovementSizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.embed = nn.Linear(TOKEN_SIZE, sizes.width)
        self.prepare = _FeedForward(sizes)
        self.attention = nn.ModuleList(_Attention(sizes) for _ in range(sizes.layers))
        self.feed_forward = nn.ModuleList(_FeedForward(sizes) for _ in range(sizes.layers))
        self.output = nn.Linear(sizes.width, sum(_OUTPUTS))
        self.output.weight.data *= 0.1

    def forward(self, features: MovementFeatures) -> NextSteps:
        tokens, pairs, handler, free = map(torch.from_numpy, vars(features).values())
        players = self.prepare(self.embed(tokens))
        matchups, pairs = pairs[:, 5:, :, 0], pairs.to(players.dtype)
        for attention, feed_forward in zip(self.attention, self.feed_forward, strict=True):
            players = feed_forward(attention(players, pairs))
        with torch.autocast("cpu", enabled=False):
            estimate, mixture, gains = self.output(players.float()).split(_OUTPUTS, dim=-1)
        mixture, gains = mixture.unflatten(-1, (COMPONENTS, 6)), gains.unflatten(-1, (2, 4))
        return NextSteps(estimate, mixture, gains, handler, free, matchups)


class _FeedForward(nn.Module):
    def __init__(self, sizes: MovementSizes) -> None:
        super().__init__()
        self.up, self.down = nn.Linear(sizes.width, sizes.hidden), nn.Linear(sizes.hidden, sizes.width, False)

    def forward(self, players: Tensor) -> Tensor:
        return players + self.down(self.up(layer_norm(players, players.shape[-1:])).relu_())


class _Attention(nn.Module):
    """The heads share their keys and values (Shazeer, 2019), which halves the time with so few tokens.

    Each head has its own bias for a player's man, and for whoever is near.
    """

    def __init__(self, sizes: MovementSizes) -> None:
        super().__init__()
        self.widths = [sizes.head_width, 2 * sizes.head_width]  # of a key, and of a value
        self.query = nn.Linear(sizes.width, sizes.heads * self.widths[0], bias=False)
        self.key_and_value = nn.Linear(sizes.width, sum(self.widths), bias=False)
        self.merge = nn.Linear(sizes.heads * self.widths[1], sizes.width, bias=False)
        self.pair_bias = nn.Parameter(torch.zeros(_PAIR_FEATURES, sizes.heads))
        self.pair_bias.data[-1] = -torch.linspace(0, 3, sizes.heads) / _PAIR_SCALE

    def forward(self, players: Tensor, pairs: Tensor) -> Tensor:
        normed = layer_norm(players, players.shape[-1:])
        query = self.query(normed).view(len(players), -1, self.widths[0])  # (b, 10 * heads, n)
        key, value = self.key_and_value(normed).split(self.widths, dim=-1)
        bias = (pairs @ (self.pair_bias * _PAIR_SCALE)).flatten(2)
        weights = torch.baddbmm(bias, key, query.mT, alpha=self.widths[0] ** -0.5).softmax(dim=1)
        return players + self.merge((weights.mT @ value).view(len(players), 10, -1))
