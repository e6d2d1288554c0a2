"""`python -m qball.analysis.formations` prints the typical formations of the library's training games."""

import sys

import msgspec

from qball.library.store import Library
from qball.models.card import read_card
from qball.training.dataset import collect
from qball.training.fit_formations import fit_formations


def main() -> None:
    library, roles = Library(), read_card().games
    game_ids = [info.game_id for info in library.games() if roles.get(info.game_id) == "train"]
    if not game_ids:
        sys.exit("The library holds none of the games that the model was trained on.")
    formations = fit_formations(collect(library.load(game_id) for game_id in game_ids))
    print(
        msgspec.json.format(msgspec.json.encode({"format": 1, "formations": formations}), indent=0).decode()
    )


if __name__ == "__main__":
    main()
