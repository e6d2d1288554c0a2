"""What a handler is doing while he keeps the ball, so that "hold" can have a coach's word."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from qball.analysis.telling.facts import Event, events_of
from qball.game import NOBODY, Game, Plays

# As an option, as what he does, and as a choice that he passed up. Where two overlap, the later is said.
HOLD_WORDS = {
    "": ("Hold", "holds", "Playing on"),
    "transition": ("Push it", "pushes the ball", "Pushing on"),
    "isolation": ("Isolate", "isolates", "Staying in the isolation"),
    "hand_off": ("Come off it", "comes off the hand-off", "Keeping it off the hand-off"),
    "ball_screen": ("Use screen", "uses the screen", "Keeping it off the screen"),
    "post_up": ("Post up", "posts up", "Staying in the post"),
    "drive": ("Drive", "drives", "Driving on"),
}
AS_OPTION, AS_DEED, AS_RIVAL = range(3)
_KINDS = list(HOLD_WORDS)


def doing(frames: np.ndarray, handler_ids: np.ndarray, events: Iterable[Event]) -> np.ndarray:
    """(n,) rising frames, and who has the ball in each -> (n,) keys of `HOLD_WORDS`."""
    kinds = np.zeros(len(frames), np.int8)
    for event in events:
        if event.event in HOLD_WORDS:
            during = slice(*np.searchsorted(frames, (event.start_frame, event.end_frame + 1)))
            his = handler_ids[during] == event.handler_id
            kinds[during] = np.maximum(kinds[during], his * _KINDS.index(event.event))
    return np.array(_KINDS, object)[kinds]


def doing_in_game(game: Game, plays: Plays) -> tuple[np.ndarray, np.ndarray]:
    """The frames in which someone has the ball, and his `doing` in each."""
    frames = np.flatnonzero(plays.handler != NOBODY)
    side = plays.possessions["side"].to_numpy(np.intp)[plays.possession[frames]]
    handler_ids = game.tracking.player_ids[frames, side, plays.handler[frames]]
    return frames, doing(frames, handler_ids, events_of(plays.events, game.tracking.time))


def with_doing(
    judged: pd.DataFrame, start_frames: np.ndarray, frames: np.ndarray, kinds: np.ndarray
) -> pd.DataFrame:
    """The table of `judge`, with what he was `doing` as he chose, and his last such action in the `build_up`.

    `start_frames` are those of the choices, and `kinds` is the `doing` of `frames`.
    """
    start, now, release = (
        np.searchsorted(frames, each) for each in (start_frames, judged["frame"], judged["release_frame"])
    )
    build_up = [
        next(filter(None, kinds[first : last + 1][::-1]), "")
        for first, last in zip(start, release, strict=True)
    ]
    return judged.assign(doing=pd.array(kinds[now], str), build_up=pd.array(build_up, str))
