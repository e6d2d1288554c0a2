"""Describe a judged decision in a coach's words. `decision` is a row of `holding.with_doing`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from qball.analysis.decisions import CUTTING, drove, is_open
from qball.analysis.telling.holding import AS_DEED, AS_RIVAL, HOLD_WORDS
from qball.analysis.telling.phrases import Name
from qball.analysis.wording import full_name, opening, short_names, signed
from qball.game import Player

_SPOTS = {
    "rim": "at the rim",
    "paint": "in the paint",
    "mid_range": "at mid-range",
    "corner": "in the corner",
    "three": "for three",
    CUTTING: "cutting to the rim",
}
_SHOTS = {
    "rim": "at the rim",
    "paint": "in the paint",
    "mid_range": "from mid-range",
    "corner": "a corner three",
    "three": "a three",
    "far": "from far out",
}


def name_lookup(players: Mapping[int, Player]) -> Name:
    """Short names, among the players of one game."""
    short = short_names(players)
    return lambda player_id: short.get(player_id) or full_name(player_id, players)


def describe_action(decision: Any, name: Name) -> str:
    """As in "Curry drives, draws two and finds Bogut open at the rim"."""
    who = name(decision.player_id)
    if decision.turnover and decision.action == "pass":
        return f"{who}’s pass is lost"  # its receiver is only a guess
    if decision.turnover and not decision.tracked:
        return f"{who} turns it over, after the tracking stops"
    # A drive is what the recogniser calls one. Other ground gained towards the rim is an attack.
    deed = (
        HOLD_WORDS[decision.build_up][AS_DEED]
        if decision.build_up
        else "attacks" * drove(decision.drive_feet)
    )
    if decision.turnover:
        return f"{who} {f'{deed} and ' * bool(deed)}turns it over"
    if decision.action == "shoot":
        shot = "draws a foul" if decision.free_throws else f"shoots {_SHOTS[decision.spot]}"
        return f"{who} {f'{deed} and ' * bool(deed)}{shot}"
    steps = [deed] * bool(deed) + ["draws two"] * (decision.defenders_drawn >= 2)
    last = f"passes to {name(decision.receiver_id)}"
    if decision.advantage > 0 and is_open(decision.open_feet, decision.spot):
        last = f"finds {name(decision.receiver_id)} open {_SPOTS[decision.spot]}"
    elif decision.spot == "rim":
        last += " at the rim"
    return f"{who} {', '.join(steps)}{' and ' * bool(steps)}{last}"


def risk_and_reward(points: float, arrives: float) -> str:
    """A pass, as in "arrives 91%, worth 1.10 if it does". None is certain, so it never says 100%."""
    return f"arrives {min(arrives, 0.99):.0%}, worth {points / arrives:.2f} if it does"


def credit(decision: Any) -> float:
    return float(np.fmax(decision.value, decision.value_after))


def describe_value(decision: Any) -> str:
    """The choice's value: for a pass, its chance and reward, and then its value at the catch."""
    if decision.action == "shoot":
        foul = ", with the foul" * (decision.free_throws > 0)
        return f"Worth {credit(decision):.2f}{foul}"
    if decision.turnover:
        return f"The possession was worth {decision.cost or decision.value:.2f}"
    words = f"Worth {decision.value:.2f}"
    if decision.arrives > 0:
        words = opening(risk_and_reward(decision.value, decision.arrives))
    return words + f"; {decision.value_after:.2f} at the catch" * (decision.value_after > 0)


def describe_rival(decision: Any, name: Name) -> str:
    """The best other option, as in "Bogut was open at the rim: 1.21"."""
    worth = f"{decision.best_other_value:.2f}"
    if decision.best_other == "hold":
        return f"{HOLD_WORDS[decision.doing][AS_RIVAL]}: {worth}"
    if decision.best_other == "shoot":
        return f"The shot that he refused: {worth}"
    receiver, spot = name(decision.best_other_receiver_id), decision.best_other_spot
    if is_open(decision.best_other_open_feet, spot):
        return f"{receiver} was open {_SPOTS[spot]}: {worth}"
    return f"A pass to {receiver}{f', {_SPOTS[CUTTING]}' * (spot == CUTTING)}: {worth}"


def describe_verdict(decision: Any, name: Name) -> str:
    """Empty for a model that gives none."""
    if decision.verdict == "costly":
        return "Turnover" if decision.turnover else f"Costly. {describe_rival(decision, name)}"
    if decision.made_advantage:
        return "Made an advantage"
    return {"best": "Best choice", "too_close": "Too close to call"}.get(decision.verdict, "")


def gain(decision: Any) -> str:
    """What it cost, or the advantage that it made; else nothing."""
    if decision.verdict == "costly":
        return signed(-decision.cost)
    return signed(decision.advantage) if decision.made_advantage else ""
