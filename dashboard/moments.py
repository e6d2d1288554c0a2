"""A moment of a game as a link. Links name the game clock and players, so they outlive a re-import."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn
from urllib.parse import urlencode

import streamlit as st

from dashboard import shell
from qball import court
from qball.demo import DEMO_GAME_ID
from qball.errors import InputError
from qball.scene import Scene

REQUESTED = "replay_requested"  # in the session state: the moments that Replay is to open, in order


@dataclass(frozen=True)
class Edits:
    """Where players were dragged to, as (player_id, x, y), and who was given the ball."""

    moves: tuple[tuple[int, float, float], ...] = ()
    ball: int | None = None

    @classmethod
    def between(cls, original: Scene, edited: Scene) -> Edits:
        pairs = zip(original.offense + original.defense, edited.offense + edited.defense, strict=True)
        moves = tuple(
            (new.player_id or 0, new.x, new.y) for old, new in pairs if (old.x, old.y) != (new.x, new.y)
        )
        given = edited.ball is None  # a replayed frame always has its ball, until it changes hands
        return cls(moves, edited.offense[edited.handler].player_id if given else None)


@dataclass(frozen=True)
class Moment:
    """With no period, the start of the game. `nth` picks among frames that show the same clock."""

    game_id: str
    period: int | None = None
    clock: float = 720.0
    playing: bool = False
    nth: int = 0
    edits: Edits = Edits()
    motion: bool = True

    def query(self) -> dict[str, str]:
        """The query parameters of a link to it."""
        query = {
            "game": self.game_id,
            "period": f"{self.period}" if self.period else "",
            "clock": f"{round(self.clock, 2):g}" if self.period else "",
            "nth": f"{self.nth}" if self.nth else "",
            "play": "1" if self.playing else "",
            "moved": "~".join(f"{player_id}_{x:g}_{y:g}" for player_id, x, y in self.edits.moves),
            "ball": f"{self.edits.ball}" if self.edits.ball else "",
            "model": "" if self.motion else "factors",
        }
        return {name: value for name, value in query.items() if value}

    def link(self) -> str:
        """Its address within the app, for a link column or a new tab."""
        return f"./?{urlencode(self.query())}"

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Moment:
        try:
            moves = tuple(_move(*move.split("_")) for move in query.get("moved", "").split("~") if move)
            moment = cls(
                game_id=query["game"],
                period=int(query["period"]) if "period" in query else None,
                clock=float(query.get("clock", cls.clock)),
                playing=query.get("play") == "1" or "clock" not in query,
                nth=int(query.get("nth", 0)),
                edits=Edits(moves, int(query["ball"]) if "ball" in query else None),
                motion=query.get("model") != "factors",
            )
            if math.isfinite(moment.clock) and moment.nth >= 0:
                return moment
        except (KeyError, TypeError, ValueError):
            pass
        raise InputError("This link is incomplete or damaged, so it cannot be opened.")


def _move(player_id: str, x: str, y: str) -> tuple[int, float, float]:
    for value, size in ((float(x), court.LENGTH), (float(y), court.WIDTH)):
        if not -court.OUT_OF_BOUNDS_MARGIN <= value <= size + court.OUT_OF_BOUNDS_MARGIN:
            raise ValueError("off the court")
    return int(player_id), float(x), float(y)


def open_replay(moment: Moment, then: Sequence[Moment] = ()) -> NoReturn:
    """Go to Replay at `moment`, from any page or from Replay itself. `then` play after it, in order."""
    st.session_state[REQUESTED] = [moment, *then]
    st.switch_page("replay/page.py")


def default_game_id() -> str:
    """The game that Replay opens on: the library's first whole game, else its fullest, else the demo."""
    games = shell.library().games()
    playable = (game for game in games if game.possessions)
    fullest = max(playable, key=lambda game: min(len(game.periods), 4), default=None)
    return fullest.game_id if fullest else DEMO_GAME_ID
