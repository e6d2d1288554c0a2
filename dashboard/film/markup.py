"""A playlist's item on any court: its points and drawings, and the changes that the court reports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
import streamlit as st

from dashboard import shell
from qball.analysis.film.entries import Edit, edited, entry_on
from qball.analysis.replay import Clip, clip_of
from qball.errors import InputError, QBallError
from qball.library.bookmarks import Bookmark

SIMULATED_STYLES = ("court/replay", "film/film", "runs/simulated")
_PROBLEM = "film_problem"  # in the session state: why the viewer's last request was refused


class _Skip(msgspec.Struct):
    item_id: int
    steps: Literal[-1, 1]


@dataclass(frozen=True)
class Queued:
    """The simulated item or the scene that a playlist has reached."""

    item_id: int
    cue: str  # new each time that it is opened
    on_end: Callable[[], object]
    on_skip: Callable[[int], object]

    def follow(self, sent: Any) -> None:
        """A key for the previous or the next item. One that was pressed on an earlier item moves nothing."""
        if (skip := msgspec.convert(sent, _Skip)).item_id == self.item_id:
            self.on_skip(skip.steps)


class _Change(msgspec.Struct):
    item_id: int
    edit: Edit


def film_data(item_id: int, clip: Clip | None) -> dict[str, Any]:
    """The `EntryData` of `web/film/entry.js`. Saved work that cannot be read does not stop the court."""
    data = {
        "entry": None,
        "can_change": shell.can_change_library(),
        "problem": st.session_state.get(_PROBLEM, ""),
    }
    try:
        if item_id and (item := shell.saved_work().item(item_id)):
            data["entry"] = msgspec.to_builtins(entry_on(clip, item)) | {"item_id": item_id}
    except QBallError as error:
        data["problem"] = str(error)
    return data


def receiver(
    on_report: Callable[[Any], object], on_film: Callable[[Any], object] | None
) -> Callable[[Any], None]:
    """For a court's reports. `on_film` gets those about film that are no change to the markup."""

    def receive(sent: Any) -> None:
        st.session_state[_PROBLEM] = ""
        if "film" not in sent:
            on_report(sent)
            return
        try:
            if sent["film"] == "change":
                _change(msgspec.convert(sent, _Change))
            elif on_film:
                on_film(sent)
        except (QBallError, msgspec.ValidationError) as error:
            st.session_state[_PROBLEM] = str(error)

    return receive


def _change(change: _Change) -> None:
    """By the item alone, since the court may have moved on before this arrives."""
    work, clip = shell.saved_work(), None
    if (item := work.item(change.item_id)) is None:
        raise InputError("That play is no longer in the playlist, so the change is not saved.")
    if isinstance(play := item.content, Bookmark):
        game, plays = shell.open_game(play.game_id)
        if (possession_id := play.find(plays.possessions)) is None:
            raise InputError("That play is no longer tracked, so the change is not saved.")
        clip = clip_of(game, plays, possession_id)
    work.change_markup(item.item_id, lambda markup: edited(markup, clip, change.edit))
