"""A coach's words for one event, and for one finish."""

from collections.abc import Callable
from typing import Any

import numpy as np

from qball import court
from qball.analysis.decisions import spot_names
from qball.analysis.telling.facts import Finish
from qball.game import SHOT_ENDINGS

Name = Callable[[int], str]

EVENT_NAMES = {
    "ball_screen": "Ball screen",
    "hand_off": "Hand-off",
    "off_ball_screen": "Off-ball screen",
    "drive": "Drive",
    "post_up": "Post-up",
    "isolation": "Isolation",
    "cut": "Cut",
    "transition": "Transition",
}
VERBS = {
    "drive": "drives",
    "post_up": "posts up",
    "isolation": "isolates",
    "cut": "cuts",
    "transition": "pushes the ball",
}
_SHOTS = {"jump_shot": "a jumper", "layup": "a layup", "dunk": "a dunk", "hook_shot": "a hook"}
# By the scorer's words.
_STYLES = {" tip ": "a tip", "floating": "a floater", "fadeaway": "a fadeaway", "step back": "a step-back"}
_STYLES |= {"pullup": "a pull-up", "running jump": "a runner", "turnaround jump": "a turnaround"}
_STYLES |= {" bank shot": "a bank shot"}
_VIOLATIONS = {"travel": "travels", "step out": "steps out of bounds"}
_SPOTS = {"rim": "at the rim", "paint": "in the paint", "mid_range": "from mid-range"}
_TURNOVERS = {
    "bad_pass": "throws it away",
    "lost_ball": "loses the ball",
    "offensive_foul": "commits an offensive foul",
    "offensive": "commits an offensive foul",
}
_NO_ACTION = {"period_end": "the period ends", "unfinished": "play goes on"}
_HEAVE_FEET = 36.0


def event_verb(event: Any, name: Name) -> str:
    """What its handler does, as in "drives". Empty for a ball screen or hand-off, told from the screener."""
    if event.event == "off_ball_screen":
        return f"comes off {name(event.screener_id)}’s screen"
    return VERBS.get(event.event, "")


def event_words(event: Any, name: Name, defense: str, in_full: bool = False) -> str:
    """As in "Green screens for Curry, Clippers trap". `event` is an `Event`, or like one."""
    if verb := event_verb(event, name):
        return f"{name(event.handler_id)} {verb}"
    gives = "screens for" if event.event == "ball_screen" else "hands off to"
    covered = coverage_words(event, name, defense, in_full)
    return f"{name(event.screener_id)} {gives} {name(event.handler_id)}{', ' * bool(covered)}{covered}"


def event_label(event: Any) -> str:
    """As in "Screen, trap", for where there is no room for names."""
    if event.event != "ball_screen":
        return EVENT_NAMES[event.event]
    return f"Screen, {(event.coverage == 'over' and event.screener_coverage) or event.coverage}"


def coverage_words(event: Any, name: Name, defense: str, in_full: bool = False) -> str:
    """As in "Clippers trap". Going over is the rule, so it is said only `in_full` or for want of more."""
    if event.coverage in ("switch", "trap"):
        return f"{defense} {event.coverage}"
    man = event.coverage and event.defender_id and f"{name(event.defender_id)} goes {event.coverage}"
    big = event.screener_coverage and event.other_defender_id
    big = big and f"{name(event.other_defender_id)} {event.screener_coverage}s"
    if in_full:
        return " and ".join(filter(None, (man, big)))
    return (man if event.coverage == "under" else big) or man or big or ""


def finish_verb(finish: Finish, name: Name) -> str:
    """What the man who ended it did, as in "misses a corner three". Empty where it was nobody's doing."""
    if finish.ending in SHOT_ENDINGS:
        return _shot_verb(finish, name) + " through a foul" * (finish.ending == "and_one")
    if finish.ending == "foul":
        return "is fouled" + " on purpose" * (finish.detail == "intentional")
    if finish.ending != "turnover" or finish.is_guess or not finish.player_id:
        return ""
    if finish.other_player_id and finish.detail in ("bad_pass", "lost_ball"):
        lost = "has his pass stolen" if finish.detail == "bad_pass" else "is stripped"
        return f"{lost} by {name(finish.other_player_id)}"
    if finish.detail == "shot_clock":
        return ""
    violations = (verb for word, verb in _VIOLATIONS.items() if word in finish.description.lower())
    return next(violations, _TURNOVERS.get(finish.detail, "turns it over"))


def nobodys_finish(finish: Finish) -> str:
    """For a finish that has no `finish_verb`."""
    if finish.ending == "turnover":
        lost = "the shot clock runs out" if finish.detail == "shot_clock" else "turnover"
        return "the ball changes hands" if finish.is_guess else lost
    return _NO_ACTION.get(finish.ending, "the ending is not in the data")


def rim_feet(finish: Finish) -> float:
    """NaN where it is not tracked."""
    return abs(complex(*finish.spot) - court.RIM_SPOT) if finish.spot else np.nan


def _shot_verb(finish: Finish, name: Name) -> str:
    spot = str(spot_names(np.array([finish.spot]), np.array([finish.three]))[0]) if finish.spot else ""
    described = finish.description.lower()
    if finish.three:
        shot = "a heave" if rim_feet(finish) > _HEAVE_FEET else f"a {'corner ' * (spot == 'corner')}three"
    elif finish.made is None:  # only the scorer knows a layup from a dunk
        shot = _SPOTS.get(spot, "")
    else:
        styles = (style for word, style in _STYLES.items() if word in described)
        is_short = finish.detail == "jump_shot" and spot == "rim"
        shot = next(styles, "a short shot" if is_short else _SHOTS.get(finish.detail, "a shot"))
    if finish.made is None:
        return f"shoots {shot}".strip()
    if finish.made:
        return {"a dunk": "dunks", "a tip": "tips it in"}.get(shot, f"makes {shot}")
    return f"is blocked by {name(finish.other_player_id)}" if finish.other_player_id else f"misses {shot}"
