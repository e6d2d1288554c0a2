"""The form that names a drawn play, keeps it in the library, and adds it to a playlist."""

from dataclasses import dataclass

import msgspec
import streamlit as st
from msgspec.structs import replace

from dashboard import shell
from dashboard.components import forms
from dashboard.components.forms import Field, Form, Submission
from dashboard.draw.state import Board
from qball.drawing import SavedDrawing
from qball.library.saved import MAX_NAME, MAX_NOTE


@dataclass
class _Done:
    """What a submission leaves for the page to show."""

    toast: str = ""


def show(board: Board) -> None:
    """The first thing on the page, so that nothing else can move an open form."""
    done = st.session_state.setdefault("draw_saving", _Done())
    if board.wants and board.wants.do == "save":
        board.wants = None
        forms.ask(_form(board.opened))
    forms.show(lambda submission: _store(submission, board, done))
    if done.toast:
        st.toast(shell.plain(done.toast), icon=":material/bookmark_added:")
        done.toast = ""


def _form(opened: SavedDrawing) -> Form:
    playlists = [playlist.name for playlist in shell.saved_work().playlists()]
    fields = [
        Field("name", "Name", "line", opened.drawing.title, limit=MAX_NAME),
        Field(
            "note",
            "Note",
            "text",
            opened.note,
            "What should the players see?",
            max(MAX_NOTE, len(opened.note)),
        ),
        Field("playlist", "Add to a playlist", "line", "", "None, or a new one’s name", MAX_NAME, playlists),
    ]
    actions = {"save": "Save changes", "copy": "Save as a copy", "ask_delete": "Delete"}
    return Form("Save this play", "", fields, actions if opened.saved_id else {"save": "Save"}, opened)


def _store(submission: Submission, board: Board, done: _Done) -> Form | None:
    work, values = shell.saved_work(), submission.values
    opened = msgspec.convert(submission.subject, SavedDrawing)
    if submission.action == "ask_delete":
        text = "It also leaves your playlists. It stays on the board, so you can save it again."
        return Form(f"Delete “{opened.drawing.title}”?", text, [], {"delete": "Delete"}, opened)
    if submission.action == "delete":
        work.delete_drawing(opened.saved_id or 0)
        board.update(replace(board.opened, saved_id=None, saved_version=""))
        done.toast = f"Deleted “{opened.drawing.title}”."
        return None
    named = replace(opened, drawing=replace(opened.drawing, title=values["name"]), note=values["note"])
    saved, playlist = (
        work.save_drawing(named, submission.action == "copy"),
        " ".join(values["playlist"].split()),
    )
    board.update(saved)
    if playlist:
        work.add_once(playlist, saved)
    done.toast = f"Saved “{saved.drawing.title}” in {f'“{playlist}”' if playlist else 'the library'}."
    return None
