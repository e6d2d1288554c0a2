"""Train a model on the library, and measure one."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from qball.errors import InputError, ModelError
from qball.library.files import user_path
from qball.library.outcomes import Progress, no_progress
from qball.library.store import GameInfo, Library
from qball.models.card import CARD_FILE, Card, read_card
from qball.models.recipe import RECIPES
from qball.training.split import split_games

MAX_SEED = 2**32 - 1


def train(
    out: str | Path,
    recipe: str = "default",
    seed: int = 0,
    test: str | Iterable[str] = (),
    *,
    library: str | Path | None = None,
    progress: Progress = no_progress,
    on_damage: Callable[[str], None] = warnings.warn,
) -> Card:
    """Fit a model to the library's games that have play-by-play, and write its bundle to the folder `out`.

    A bundle already there is replaced only once the new one is whole. `test` names more games to hold out.
    """
    if recipe not in RECIPES:
        raise InputError(f"There is no recipe {recipe!r}: choose {' or '.join(RECIPES)}.")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED}.")
    games, folder = Library(library), user_path(out)
    usable = [game.game_id for game in _whole_games(games, on_damage) if game.has_play_by_play]
    roles = split_games(usable, [test] if isinstance(test, str) else test)
    _check_destination(folder)

    from qball.analysis.rankings.paper import trained_scores, trained_tables
    from qball.analysis.scouting.team.carried import carried_totals, write_totals
    from qball.models.bundle import save_model
    from qball.training.train import train_model

    model = train_model(games, roles, recipe, seed, progress)
    scores = trained_scores(games, model, progress)
    model.card.tables = trained_tables(games, model.card, scores)
    totals = carried_totals(games, scores, model.card)
    save_model(model, folder)
    write_totals(totals, folder)
    return model.card


def evaluate(
    *,
    model: str | Path | None = None,
    library: str | Path | None = None,
    progress: Progress = no_progress,
    on_damage: Callable[[str], None] = warnings.warn,
) -> dict[str, Any]:
    """Measure a model on the library's games that it was neither trained nor tuned on."""
    games, roles = Library(library), read_card(model).games
    unseen = [g.game_id for g in _whole_games(games, on_damage) if roles.get(g.game_id, "test") == "test"]
    if not unseen:
        raise ModelError("The library has no game that this model was not trained or tuned on: import one.")

    from qball.models.bundle import load_model
    from qball.training.train import evaluate_whole, read_dataset

    return evaluate_whole(
        load_model(model), games, read_dataset(games, unseen, progress, "Reading games"), progress
    )


def _whole_games(library: Library, on_damage: Callable[[str], None]) -> list[GameInfo]:
    """The real games that open. `on_damage` hears of each that does not."""
    damaged = library.damaged(thorough=True)
    for reason in damaged.values():
        on_damage(reason)
    return [game for game in library.games() if not game.scripted and game.game_id not in damaged]


def _check_destination(folder: Path) -> None:
    """Refuse now what would otherwise lose the training, or someone else's file, minutes later."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ModelError(f"A model cannot be written to {folder}: {error.strerror}.") from None
    if (folder / CARD_FILE).exists():
        try:
            read_card(folder)
        except ModelError:
            raise ModelError(
                f"{folder / CARD_FILE} is not a model that this Q-Ball can replace: choose another folder."
            ) from None
