"""A bundle's JSON half: what the model was trained on, and how it did. Reading it needs no torch."""

import hashlib
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from qball.errors import ModelError
from qball.models.formations import Formation
from qball.models.recipe import Recipe
from qball.models.zones import ZoneCounts
from qball.paths import ASSETS, model_folder
from qball.text import MAX_NAME_CHARACTERS, one_line

FORMAT = 2
CARD_FILE = "model.json"


class PlayerRecord(msgspec.Struct, frozen=True):
    """A player, and how much of him the training games hold. With none, he has the prior for his build."""

    player_id: int
    name: str
    team_id: int = 0
    position: str = ""
    height_inches: float | None = None
    weight_pounds: float | None = None
    games: int = 0
    seconds_on_offense: float = 0.0
    seconds_with_ball: float = 0.0
    shots: int = 0
    catches: int = 0

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "name", one_line(self.name, MAX_NAME_CHARACTERS))


_Fingerprint = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{16}$")]
_Size = Annotated[int, msgspec.Meta(ge=1, le=1024)]


class MovementSizes(msgspec.Struct, frozen=True):
    width: _Size = 96
    layers: Annotated[int, msgspec.Meta(ge=1, le=16)] = 3
    heads: Annotated[int, msgspec.Meta(ge=1, le=16)] = 4
    head_width: _Size = 16
    hidden: _Size = 160


class MovementRecord(msgspec.Struct, frozen=True):
    """The movement network has a file of its own, so kept scores do not depend on it."""

    fingerprint: _Fingerprint
    sizes: MovementSizes

    @property
    def weights_file(self) -> str:
        return f"movement-{self.fingerprint}.safetensors"


class Card(msgspec.Struct, dict=True):
    format: int
    fingerprint: _Fingerprint  # of the weights; names their file
    recipe: str
    seed: int
    games: dict[str, Literal["train", "validation", "test"]]
    players: list[PlayerRecord]  # by factor row; the first, with id 0, is the league-average player
    settings: Recipe | None = None  # of `recipe`, when it was trained; format 1 has none
    allowance: float | None = None  # points; see `training.allowance`. Format 1 has none
    training: dict[str, Any] = {}  # amounts of data, and the settings chosen on validation games
    evaluation: dict[str, Any] = {}  # on the test games, as `qball evaluate --json` prints it
    percentiles: dict[str, list[float]] = {}  # "<shoot|pass|hold|scene>.<expected_points|q_ball>": 0 to 100
    tables: dict[str, Any] = {}  # the rankings of the games that it was trained on
    zone_counts: ZoneCounts | None = None  # without them, the maps name no player and quote no rate
    formations: list[Formation] = []  # of the training games; format 1 has none
    movement: MovementRecord | None = None  # format 1 has none, and borrows the shipped network

    @cached_property
    def seen(self) -> frozenset[int]:
        """Ids of the players in the training games."""
        return frozenset(player.player_id for player in self.players if player.games)

    @property
    def no_skill(self) -> str:
        """Why its values must not be used to judge or rank anyone; empty where they may be."""
        values = self.evaluation.get("value", {})
        skills = [values.get(name, {}).get("skill") for name in ("shots", "frames")]
        if None in skills:
            return "This model had no test games with results, so nothing shows that its values are right."
        if min(skills) <= 0:
            return "On its test games, this model predicted points no better than the league's average does."
        return ""

    @property
    def shot_allowance(self) -> float:
        """Its own `allowance`, or else the shipped bundle's."""
        return (read_card(ASSETS / "model") if self.allowance is None else self).allowance or 0.0

    @cached_property
    def typical_formations(self) -> list[Formation]:
        """Its own `formations`, or else those with which every bundle of format 1 was explained."""
        released = msgspec.json.decode((ASSETS / "formations.json").read_bytes())["formations"]
        return self.formations or msgspec.convert(released, list[Formation])

    @property
    def weights_file(self) -> str:
        return f"weights-{self.fingerprint}.safetensors"

    @property
    def weights_files(self) -> set[str]:
        return {self.weights_file, *([self.movement.weights_file] if self.movement else [])}


def fingerprint_of(weights: bytes) -> str:
    return hashlib.sha256(weights).hexdigest()[:16]


class _Version(msgspec.Struct):
    format: int


def read_card(folder: Path | str | None = None) -> Card:
    """The card of the bundle in `folder`, by default the one in use."""
    path = Path(folder or model_folder()) / CARD_FILE
    try:
        return _decode(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise ModelError(
            f"There is no model bundle in {path.parent}: {CARD_FILE}: {error.strerror}."
        ) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ModelError(f"The model bundle in {path.parent} is damaged: {error}.") from None


@lru_cache(maxsize=4)
def _decode(path: Path, modified: int) -> Card:
    content = path.read_bytes()
    if msgspec.json.decode(content, type=_Version).format > FORMAT:
        raise ModelError(f"The model bundle in {path.parent} is from a newer Q-Ball: upgrade to use it.")
    return msgspec.json.decode(content, type=Card)
