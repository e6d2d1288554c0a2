"""Which games train a model, which tune it, and which test it. Always whole games."""

from collections.abc import Iterable, Sequence
from typing import Literal

from qball.errors import ModelError

Role = Literal["train", "validation", "test"]
_BY_REMAINDER: dict[int, Role] = {0: "test", 1: "validation"}


def split_games(game_ids: Sequence[str], test: Iterable[str] = ()) -> dict[str, Role]:
    """By id modulo 7: 0 tests, 1 validates, and the rest train. `test` adds test games.

    Where that leaves nothing to train or to validate on, the two share their games, one in seven validating.
    """
    extra = {str(game_id).zfill(10) for game_id in test}
    if missing := sorted(extra - set(game_ids)):
        raise ModelError(f"The library has no game {missing[0]} with play-by-play to test on.")
    roles: dict[str, Role] = {
        game_id: "test" if game_id in extra else _BY_REMAINDER.get(int(game_id) % 7, "train")
        for game_id in sorted(game_ids)
    }
    if "train" not in roles.values():
        roles |= {game_id: "train" for game_id, role in roles.items() if role == "validation"}
    training = [game_id for game_id, role in roles.items() if role == "train"]
    if "validation" not in roles.values():
        roles |= dict.fromkeys(training[1::7], "validation")
    if not training or "validation" not in roles.values():
        raise ModelError(
            "Training needs at least two games with play-by-play that are not test games, one to fit and "
            f"one to validate on; the library has {len(game_ids)} with play-by-play in all. Import more."
        )
    return roles
