"""Bundles of earlier formats, as weights and settings for today's networks. They give the same numbers."""

from dataclasses import replace

from torch import Tensor, nn

from qball.models.recipe import RECIPES, Recipe

# Format 1 named its recipe, and stored none of its settings. These are the ones that shape its networks.
_FORMAT_1_SIZES = {
    "default": {"embedding": 4, "lstm_cells": 16, "dense": 24},
    "paper": {"embedding": 10, "lstm_cells": 50, "dense": 64},
}
# Layers that have gained inputs since, each at the end of its list.
_WIDENED = (
    "shot_model.hidden.weight",
    "shot_model.linear.weight",
    "critic.head.hidden.weight",
    "critic.head.pass_risk.weight",
)
_ADDED = ("critic.ball_flight",)  # whose initial value does what format 1 did


def format_1_recipe(name: str) -> Recipe:
    return replace(RECIPES[name], **_FORMAT_1_SIZES[name])  # type: ignore[arg-type]


def format_1_weights(stored: dict[str, Tensor], fresh: dict[str, Tensor]) -> dict[str, Tensor]:
    """`stored` under today's names, with a zero weight for each new input. `fresh` is a new state dict."""
    stored = {name.replace("familiarity.", "density_model."): tensor for name, tensor in stored.items()}
    widened = {
        name: nn.functional.pad(stored[name], (0, fresh[name].shape[-1] - stored[name].shape[-1]))
        for name in _WIDENED
        if name in fresh
    }
    return stored | widened | {name: fresh[name] for name in _ADDED if name in fresh}
