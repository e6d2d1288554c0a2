"""The movement network's own file in a bundle. It is read on first use, so that the app starts without it."""

from pathlib import Path

import safetensors.torch

from qball.errors import ModelError
from qball.models.card import MovementRecord, fingerprint_of, read_card
from qball.models.movement.network import MovementNetwork
from qball.paths import ASSETS


def read_movement(folder: Path) -> MovementNetwork:
    """The network of the bundle in `folder`. A bundle without one borrows the shipped bundle's."""
    record = read_card(folder).movement
    if record is None:
        return read_movement(ASSETS / "model")
    try:
        content = (folder / record.weights_file).read_bytes()
    except OSError as error:
        raise ModelError(
            f"The model bundle in {folder} lacks its movement weights: {error.strerror}."
        ) from None
    damaged = ModelError(
        f"The model bundle in {folder} is damaged: its movement weights do not fit its card."
    )
    if fingerprint_of(content) != record.fingerprint:
        raise damaged
    try:
        network = MovementNetwork(record.sizes)
        network.load_state_dict(safetensors.torch.load(content))
    except RuntimeError:
        raise damaged from None
    return network.eval()


def encode_movement(network: MovementNetwork) -> tuple[bytes, MovementRecord]:
    """The content of its file, and its entry in the card."""
    content = safetensors.torch.save({name: each.cpu() for name, each in network.state_dict().items()})
    return content, MovementRecord(fingerprint_of(content), network.sizes)
