"""Train a model on the library, and measure one."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from qball.errors import ModelError
from qball.library.outcomes import Progress, no_progress
from qball.library.store import Library
from qball.models.card import CARD_FILE, Card, read_card


def train(
    out: str | Path,
    recipe: str = "default",
    seed: int = 0,
    test: str | Iterable[str] = (),
    *,
    library: str | Path | None = None,
    progress: Progress = no_progress,
) -> Card:
    """Fit a model to the library's games that have play-by-play, and write its bundle to the folder `out`.

    A bundle already there is replaced only once the new one is whole. `test` names more games to hold out.
    """
    folder = Path(out).expanduser()
    _check_destination(folder)

    from qball.analysis.rankings import trained_tables
    from qball.models.bundle import save_model
    from qball.training.train import train_model

    games = Library(library)
    model = train_model(games, recipe, seed, [test] if isinstance(test, str) else test, progress)
    model.card.tables = trained_tables(games, model, progress)
    save_model(model, folder)
    return model.card


def evaluate(
    *, model: str | Path | None = None, library: str | Path | None = None, progress: Progress = no_progress
) -> dict[str, Any]:
    """Measure a model on the library's games that it was neither trained nor tuned on."""
    games, roles = Library(library), read_card(model).games
    unseen = [g.game_id for g in games.games() if not g.scripted and roles.get(g.game_id, "test") == "test"]
    if not unseen:
        raise ModelError("The library has no game that this model was not trained or tuned on: import one.")

    from qball.models.bundle import load_model
    from qball.training.evaluation import evaluate_model
    from qball.training.train import read_decisions

    return evaluate_model(load_model(model), read_decisions(games, unseen, progress, "Reading games"))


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
