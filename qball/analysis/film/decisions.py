"""A judged decision or rotation, as a playlist keeps it."""

from collections.abc import Mapping
from typing import Any

from qball.analysis.decisions import words
from qball.analysis.telling.phrases import Name
from qball.analysis.wording import full_name
from qball.game import Player
from qball.library.markup import SavedDecision


def saved_decision(decision: Any, players: Mapping[int, Player], name: Name) -> SavedDecision:
    """`decision` is a row of `holding.with_doing`."""
    why, gain = words.describe_value(decision), None
    if decision.verdict == "costly":
        gain = -float(decision.cost)
        if not decision.turnover:
            why = f"{words.describe_rival(decision, name)}, against {words.credit(decision):.2f}"
    elif decision.made_advantage:
        gain = float(decision.advantage)
    return _saved(decision, players, words.describe_action(decision, name), gain, why)


def saved_rotation(rotation: Any, players: Mapping[int, Player]) -> SavedDecision:
    """`rotation` is a row of `GameRotations.clear`."""
    why = f"At {rotation.occasion}: {rotation.points:.2f}, usually {rotation.usual_points:.2f}"
    return _saved(rotation, players, rotation.description, rotation.saved, why, float(rotation.ghosts_clock))


def _saved(
    row: Any,
    players: Mapping[int, Player],
    text: str,
    gain: float | None,
    why: str,
    ghosts: float | None = None,
) -> SavedDecision:
    player_id, clock = int(row.player_id), round(float(row.game_clock), 2)
    points = None if gain is None else float(gain)  # rounded twice, 0.72504 would read 0.72
    return SavedDecision(player_id, full_name(player_id, players), clock, text, points, why, ghosts)
