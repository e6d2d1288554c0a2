"""The built-in demo: scripted plays, turned into a game like any other."""

from functools import cache

from qball.demo.game import scripted_game, scripted_truth
from qball.demo.playbook_files import read_playbook
from qball.demo.playbook_format import ScriptedPlay
from qball.game import Game
from qball.league import DEMO_GAME_ID

__all__ = [
    "DEMO_GAME_ID",
    "ScriptedPlay",
    "demo_game",
    "playbook",
    "read_playbook",
    "scripted_game",
    "scripted_truth",
]


@cache
def playbook() -> list[ScriptedPlay]:
    """The shipped plays: one for each of the demo's possessions, in order."""
    return read_playbook()


@cache
def demo_game() -> Game:
    """The shipped plays at 25 Hz. Every caller shares it: use `scripted_game` for a copy to change."""
    return scripted_game(playbook())
