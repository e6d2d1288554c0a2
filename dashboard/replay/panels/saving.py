"""The forms that change playlists. What was typed stays on screen until it is safely stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
import streamlit as st

from dashboard import address, shell
from dashboard.components import forms
from dashboard.components.forms import Field, Form, Submission
from dashboard.replay.panels import listing
from dashboard.replay.state import Viewer
from qball.analysis.decisions.words import name_lookup
from qball.analysis.film.decisions import saved_decision
from qball.analysis.film.entries import entry_title
from qball.analysis.wording import counted
from qball.errors import InputError, QBallError
from qball.library.bookmarks import Bookmark
from qball.library.markup import SavedDecision
from qball.library.saved import MAX_ITEMS, MAX_NAME, MAX_NOTE, Deleted, Item, Playlist


@dataclass
class Changes:
    """What this viewer's changes leave for the page to show."""

    last_added_to: str = ""
    to_choose: int | None = None  # a playlist, for the picker
    toast: str = ""
    problem: str = ""
    deleted: tuple[str, Deleted] | None = None  # the latest, and what to call it


def changes() -> Changes:
    return st.session_state.setdefault("playlist_changes", Changes())


def show() -> None:
    """The first thing on the page, so that nothing else can move an open form."""
    done = changes()
    forms.show(lambda submission: _store(submission, done))
    if done.to_choose is not None:
        address.current().set(playlist=done.to_choose)
        done.to_choose = None
    if done.toast:
        st.toast(shell.plain(done.toast), icon=":material/playlist_add_check:")
        done.toast = ""


def attempt(change: Callable[[], object]) -> None:
    """Make a change from a callback. If it is refused, store the reason for the page to show."""
    try:
        change()
    except QBallError as error:
        changes().problem = str(error)


def add(viewer: Viewer, rows: Sequence[listing.Row]) -> None:
    """The play on the court. `rows` are the list beside it."""
    clip, decision = viewer.position.clip, _decision_shown(viewer, rows)
    play = Bookmark.of(clip.game_id, viewer.position.plays.possessions, clip.possession_id)
    plays = [play.of_decision(decision), play] if decision else [play]
    names = [playlist.name for playlist in shell.saved_work().playlists()]
    last, listed = changes().last_added_to, listing.plays_of(rows)
    name = last if last in names else next(iter(names), "")
    fields = [
        Field("playlist", "Playlist", "line", name, "Tuesday’s film", MAX_NAME, names),
        Field("note", "Note", "text", placeholder="What to watch for", limit=MAX_NOTE),
    ]
    options = [entry_title(plays[0])] + [f"Only its possession: {play.description}"] * bool(decision)
    if len(listed) > 1:
        options.append(_whole_list(len(listed), len(rows), "decision" if listed[0][2] else "play"))
    text = options[0]
    if len(options) > 1:
        text, fields = "", [Field("what", "What", "choice", options=options), *fields]
    revisions = {game_id: shell.revision(game_id) for game_id in {game_id for game_id, _, _ in listed}}
    forms.ask(Form("Add to playlist", text, fields, {"add": "Add"}, (plays, listed[:MAX_ITEMS], revisions)))


def _decision_shown(viewer: Viewer, rows: Sequence[listing.Row]) -> SavedDecision | None:
    """The one that the list has opened, else the one that the court is paused on."""
    position, queued = viewer.position, listing.queued_row(viewer, rows)
    if queued >= 0 and rows[queued].decision:
        return rows[queued].decision
    clip = position.clip
    if position.playing or not (shell.model_is_ready() and clip.scene(position.row)):
        return None
    decisions = clip.decisions(shell.model().score(clip.scenes, position.motion))
    judged = next((each.judged for each in decisions if position.row in (each.row, each.release_row)), None)
    return judged and saved_decision(judged, clip.players, name_lookup(clip.players))


def edit_note(item: Item, title: str) -> None:
    field = Field("note", "Note", "text", item.note, "What to watch for", max(MAX_NOTE, len(item.note)))
    forms.ask(Form("Edit the note", title, [field], {"note": "Save"}, (item.item_id, item.note)))


def remove_item(item: Item, title: str) -> None:
    text = f"{title}{', and its note' * bool(item.note)}"
    forms.ask(Form("Remove from the playlist?", text, [], {"remove": "Remove"}, (item.item_id, title)))


def edit_playlist(playlist: Playlist) -> None:
    field = Field("name", "Name", "line", playlist.name, limit=MAX_NAME)
    forms.ask(Form("Playlist", "", [field], {"rename": "Rename", "ask_delete": "Delete playlist"}, playlist))


def undo_delete() -> None:
    done = changes()
    if done.deleted:
        shell.saved_work().restore(done.deleted[1])
        done.to_choose = next((row[0] for table, row in done.deleted[1].rows if table == "playlists"), None)
        done.deleted = None


def _store(submission: Submission, done: Changes) -> Form | None:
    work, subject, values = shell.saved_work(), submission.subject, submission.values
    match submission.action:
        case "add":
            plays, listed, revisions = msgspec.convert(
                subject, tuple[list[Bookmark], list[listing.Listed], dict[str, str]]
            )
            marks = plays[int(values.get("what") or 0) :][:1] or _bookmarks(listed, revisions)
            playlist = work.add(values["playlist"], marks, values["note"])
            done.last_added_to, done.to_choose = playlist.name, playlist.playlist_id
            done.toast = f"“{playlist.name}” now has {playlist.items:,}."
        case "note":
            item_id, was = msgspec.convert(subject, tuple[int, str])
            work.set_note(item_id, values["note"], was)
        case "remove":
            item_id, title = msgspec.convert(subject, tuple[int, str])
            done.deleted = (title, work.remove(item_id))
        case "rename":
            playlist = msgspec.convert(subject, Playlist)
            work.rename(playlist.playlist_id, values["name"])
        case "ask_delete":
            playlist = msgspec.convert(subject, Playlist)
            text = (
                f"Its {counted(playlist.items, 'play')} and their notes go with it. Saved scenes stay saved."
            )
            return Form(f"Delete “{playlist.name}”?", text, [], {"delete": "Delete"}, playlist)
        case "delete":
            playlist = msgspec.convert(subject, Playlist)
            done.deleted = (playlist.name, work.delete_playlist(playlist.playlist_id))
    return None


def _whole_list(plays: int, rows: int, noun: str) -> str:
    if plays > MAX_ITEMS:
        return f"The first {MAX_ITEMS:,} of the {rows:,} {noun}s in the list, which fill a playlist"
    return f"All {plays:,} {noun}s in the list" + f" (its {rows:,} rows share them)" * (rows > plays)


def _bookmarks(plays: list[listing.Listed], revisions: dict[str, str]) -> list[Bookmark]:
    """A possession's id holds only for the revision of its game in which it was listed."""
    tables = {game_id: shell.library().table(game_id, "possessions") for game_id in revisions}
    if any(shell.revision(game_id) != revision for game_id, revision in revisions.items()):
        raise InputError("A game in the list has been imported again meanwhile: open this form anew.")
    marks = [(Bookmark.of(game_id, tables[game_id], row), decision) for game_id, row, decision in plays]
    return [mark.of_decision(decision) if decision else mark for mark, decision in marks]
