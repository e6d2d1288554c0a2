"""What a model was trained on."""

import pandas as pd

from qball.models.card import Card
from qball.readers.catalogue import shipped_games

ROLES = {"train": "Training", "validation": "Validation", "test": "Test"}


def summary(card: Card) -> dict[str, str]:
    """The amounts of training data, ready to show."""
    amounts = {
        "Games": list(card.games.values()).count("train"),
        "Possessions": card.training["possessions"],
        "Shots": card.training["shots"],
        "Moments with the ball": card.training["frames"],
        "Players": len(card.seen),
    }
    return {name: f"{amount:,}" for name, amount in amounts.items()}


def games_table(card: Card) -> pd.DataFrame:
    """Every game with its role, and its date and teams where it is one of the public games."""
    public = {game.game_id: (game.date, f"{game.away} at {game.home}") for game in shipped_games().values()}
    rows = [
        (game_id, *public.get(game_id, ("", "")), ROLES[role]) for game_id, role in sorted(card.games.items())
    ]
    return pd.DataFrame(rows, columns=["Game", "Date", "Teams", "Role"])
