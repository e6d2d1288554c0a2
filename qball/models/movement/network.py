"""Attention over the ten players, and two answers for each: a best estimate of his step, and its spread."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad, softplus

from qball.models.card import MovementSizes
from qball.models.movement.features import TOKEN_SIZE

COMPONENTS = 4  # Gaussians in each player's mixture
_PAIR_FEATURES = 3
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
    return pad(pairs[:, 0, 5:] @ strayed, (0, 0, 5, 0))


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
    """Each head has its own bias for a player's man, and for whoever is near."""

    def __init__(self, sizes: MovementSizes) -> None:
        super().__init__()
        self.heads, inner = sizes.heads, sizes.heads * sizes.head_width
        self.project = nn.Linear(sizes.width, 3 * inner, bias=False)
        self.merge = nn.Linear(inner, sizes.width, bias=False)
        self.pair_bias = nn.Parameter(torch.zeros(sizes.heads, _PAIR_FEATURES))
        self.pair_bias.data[:, -1] = -torch.linspace(0, 3, sizes.heads)

    def forward(self, players: Tensor, pairs: Tensor) -> Tensor:
        projected = self.project(layer_norm(players, players.shape[-1:])).unflatten(-1, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4).flatten(1, 2)
        bias = (self.pair_bias @ pairs.flatten(2)).reshape(-1, 10, 10)
        weights = torch.baddbmm(bias, query, key.mT, alpha=query.shape[-1] ** -0.5).softmax(dim=-1)
        gathered = (weights @ value).unflatten(0, (-1, self.heads)).transpose(1, 2).flatten(2)
        return players + self.merge(gathered)
