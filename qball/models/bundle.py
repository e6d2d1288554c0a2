"""A model on disk: a JSON card, and the safetensors files that it names."""

import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np
import safetensors.torch
import torch

from qball.errors import ModelError
from qball.library.files import write_atomically
from qball.models.card import CARD_FILE, FORMAT, MovementRecord, fingerprint_of, read_card
from qball.models.migrations import format_1_recipe, format_1_weights
from qball.models.model import Model
from qball.models.movement.storage import encode_movement
from qball.models.networks import Networks
from qball.models.roster import Roster
from qball.paths import model_folder

_ROSTER = ("player_ids", "team_ids", "traits")
_loading = threading.Lock()


def load_model(folder: Path | str | None = None) -> Model:
    """The bundle in `folder`, by default the one in use. It is read again only when it has changed."""
    folder = Path(folder or model_folder())
    card = read_card(folder)
    with _loading:
        return _model(folder, card.fingerprint, card.movement)


@lru_cache(maxsize=2)
def _model(folder: Path, fingerprint: str, movement: MovementRecord | None) -> Model:
    card = read_card(folder)
    try:
        content = (folder / card.weights_file).read_bytes()
    except OSError as error:
        raise ModelError(f"The model bundle in {folder} lacks its weights: {error.strerror}.") from None
    if fingerprint_of(content) != card.fingerprint:
        raise ModelError(f"The model bundle in {folder} is damaged: its weights do not match its card.")
    try:
        tensors = safetensors.torch.load(content)
        roster = Roster(*(tensors.pop(f"roster.{name}").numpy() for name in _ROSTER))
        networks = Networks(card.settings or format_1_recipe(card.recipe), roster)
        if card.format == 1:
            tensors = format_1_weights(tensors, networks.state_dict())
        networks.load_state_dict(tensors)
    except (KeyError, RuntimeError):
        raise ModelError(
            f"The model bundle in {folder} is damaged: its weights do not fit its recipe."
        ) from None
    return Model(card, networks, folder)


def encode_weights(networks: Networks) -> tuple[bytes, str]:
    """The content of the weights' file, and its fingerprint."""
    roster = networks.roster
    arrays = dict(zip(_ROSTER, (roster.player_ids, roster.team_ids, roster.traits[:1]), strict=True))
    tensors = {f"roster.{name}": torch.from_numpy(np.array(array)) for name, array in arrays.items()}
    tensors |= {name: tensor.cpu().contiguous() for name, tensor in networks.state_dict().items()}
    content = safetensors.torch.save(tensors)
    return content, fingerprint_of(content)


def save_model(model: Model, folder: Path) -> None:
    """The card goes last and names the weights, so a save that is cut off leaves the old model whole."""
    replaced, (weights, fingerprint) = set(), encode_weights(model.networks)
    with suppress(ModelError):
        replaced = read_card(folder).weights_files
    # A model that was opened from an earlier format is saved in today's.
    card = msgspec.structs.replace(
        model.card, format=FORMAT, fingerprint=fingerprint, settings=model.networks.recipe
    )
    write_atomically(folder / card.weights_file, weights)
    if card.movement:
        weights, card.movement = encode_movement(model.movement.network)
        write_atomically(folder / card.movement.weights_file, weights)
    write_atomically(folder / CARD_FILE, msgspec.json.encode(card))
    for name in replaced - card.weights_files:
        with suppress(OSError):
            (folder / name).unlink()
