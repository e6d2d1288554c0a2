"""Attention over the ten players, and two answers for each: a best estimate of his step, and its spread."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad, softplus

from qball.models.card import MovementSizes
from qball.models.movement.features import TOKEN_SIZE

COMPONENTS = 4  # Gaussians in each player's mixture
_PAIR_FEATURES = 3
_PAIR_SCALE = 5.0  # so that the few biases of attention learn as fast as the matrices
_LEAST_SPREAD = 0.02  # in steps' units: the tracking is no finer


@dataclass(frozen=True)
class NextSteps:
    """Each player's next step, in units of `STEP_FEET`."""

    estimate: Tensor  # (b, 10, 2) the point with the least expected distance from the real step
    mixture: (
        Tensor  # (b, 10, COMPONENTS, 7): logit; mean; two spreads and a shear; gain on his man's surprise
    )

    @property
    def mean(self) -> Tensor:
        """(b, 10, 2) of the mixture."""
        return (self.mixture[..., :1].softmax(dim=2) * self.mixture[..., 1:3]).sum(dim=2)

    def log_likelihood(self, steps: Tensor, surprise: Tensor) -> Tensor:
        """(b, 10) of `steps` (b, 10, 2), up to a constant.

        `surprise` (b, 10, 2) is how far each defender's man strays from his own mean in this same step.
        Without it, sampled defenders would react a whole beat late, and leave everyone too open.
        """
        logit, mean, spread, shear, gain = self.mixture.split([1, 2, 2, 1, 1], dim=-1)
        spread = softplus(spread) + _LEAST_SPREAD
        x, y = ((steps[:, :, None] - mean - gain * surprise[:, :, None]) / spread).unbind(dim=-1)
        density = -(x**2 + (y - shear[..., 0] * x) ** 2) / 2 - spread.log().sum(dim=-1)
        return (logit[..., 0].log_softmax(dim=-1) + density).logsumexp(dim=-1)

    def sample(self, uniform: Tensor, normal: Tensor) -> tuple[Tensor, Tensor]:
        """From noise (b, 10, 1) and (b, 10, 2): the steps before any surprise, and the gains (b, 10, 1)."""
        chosen = (self.mixture[..., 0].softmax(dim=-1).cumsum(dim=-1)[..., :-1] < uniform).sum(dim=-1)
        component = self.mixture.take_along_dim(chosen[..., None, None], dim=2)[:, :, 0]
        _, mean, spread, shear, gain = component.split([1, 2, 2, 1, 1], dim=-1)
        noise = torch.cat([normal[..., :1], normal[..., 1:] + shear * normal[..., :1]], dim=-1)
        return mean + (softplus(spread) + _LEAST_SPREAD) * noise, gain


def men_surprise(pairs: Tensor, strayed: Tensor) -> Tensor:
    """(b, 10, 2) how far each strays from his mean -> how far each defender's man does; 0 on offense."""
    return pad(pairs[:, 5:, :, 0] @ strayed, (0, 0, 5, 0))


class MovementNetwork(nn.Module):
    def __init__(self, sizes: MovementSizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.embed = nn.Linear(TOKEN_SIZE, sizes.width)
        self.prepare = _FeedForward(sizes)
        self.attention = nn.ModuleList(_Attention(sizes) for _ in range(sizes.layers))
        self.feed_forward = nn.ModuleList(_FeedForward(sizes) for _ in range(sizes.layers))
        self.output = nn.Linear(sizes.width, 2 + COMPONENTS * 7)
        self.output.weight.data *= 0.1

    def forward(self, tokens: Tensor, pairs: Tensor) -> NextSteps:
        """From the two arrays of `MovementFeatures`."""
        players = self.prepare(self.embed(tokens))
        pairs = pairs.to(players.dtype)
        for attention, feed_forward in zip(self.attention, self.feed_forward, strict=True):
            players = feed_forward(attention(players, pairs))
        with torch.autocast(tokens.device.type, enabled=False):
            outputs = self.output(players.float())
        return NextSteps(outputs[..., :2], outputs[..., 2:].unflatten(-1, (COMPONENTS, 7)))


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
