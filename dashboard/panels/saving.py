"""The dialogs that change playlists. What was typed stays on screen until it is safely stored."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import streamlit as st

from dashboard import shell
from dashboard.panels import dialogs, listing
from qball.errors import LibraryError, QBallError
from qball.library.bookmarks import Bookmark
from qball.library.saved import MAX_ITEMS, MAX_NAME, MAX_NOTE, Item, Playlist

CHOSEN = "playlist_chosen"
TO_CHOOSE = "playlist_to_choose"  # a dialog runs after the picker, too late to set it
_LAST = "playlist_last_added_to"


def attempt(change: Callable[[], object]) -> bool:
    """Make a change, or say why not."""
    try:
        if not shell.can_change_library():
            raise LibraryError("This app is shared, so its playlists cannot be changed here.")
        change()
    except QBallError as error:
        shell.show_error(error)
        return False
    return True


@st.dialog("Add to playlist", on_dismiss=dialogs.close)
def add(play: Bookmark, rows: Sequence[listing.Row]) -> None:
    """`rows` are the list beside the court."""
    listed = listing.plays_of(rows)
    names = [playlist.name for playlist in shell.saved_work().playlists()]
    last = st.session_state.get(_LAST)
    with st.form("playlist_add", border=False):
        choices = [shell.plain(play.description), _whole_list(len(listed), len(rows))]
        if len(listed) > 1:
            everything = st.radio("What", choices, label_visibility="collapsed") == choices[1]
        else:
            everything = False
            st.markdown(choices[0])
        old = st.selectbox("Playlist", names, names.index(last) if last in names else 0) if names else ""
        new = st.text_input(
            "Or start a new one" if names else "Playlist", placeholder="Tuesday’s film", max_chars=MAX_NAME
        )
        note = st.text_area("Note", placeholder="What to watch for", max_chars=MAX_NOTE)
        submitted = st.form_submit_button("Add", type="primary")

    def store() -> None:
        playlist = shell.saved_work().add(
            new.strip() or old, _bookmarks(listed[:MAX_ITEMS]) if everything else [play], note
        )
        st.session_state[_LAST], st.session_state[TO_CHOOSE] = playlist.name, playlist.playlist_id
        st.session_state["panel_toast"] = f"“{playlist.name}” now has {playlist.items}."

    if submitted:
        _finish(store)


@st.dialog("Note", on_dismiss=dialogs.close)
def edit_note(item: Item) -> None:
    with st.form("playlist_note", border=False):
        note = st.text_area(_title(item), item.note, max_chars=max(MAX_NOTE, len(item.note)))
        submitted = st.form_submit_button("Save", type="primary")
    if submitted:
        _finish(lambda: shell.saved_work().set_note(item.item_id, note, was=item.note))


@st.dialog("Remove from the playlist?", on_dismiss=dialogs.close)
def remove_item(item: Item) -> None:
    st.markdown(f"**{_title(item)}**{', and its note' * bool(item.note)}")
    if st.button("Remove", type="primary"):
        _finish(lambda: shell.saved_work().remove(item.item_id))


@st.dialog("Playlist", on_dismiss=dialogs.close)
def edit_playlist(playlist: Playlist) -> None:
    name = st.text_input("Name", playlist.name, max_chars=MAX_NAME)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        renamed = st.button("Rename", type="primary")
        with st.popover("Delete playlist"):
            st.write(f"Its {playlist.items} entries and their notes will be gone. Saved scenes stay saved.")
            deleted = st.button("Delete for good")
    if renamed:
        st.session_state[TO_CHOOSE] = playlist.playlist_id  # or its picker goes on showing the old name
        _finish(lambda: shell.saved_work().rename(playlist.playlist_id, name))
    if deleted:
        _finish(lambda: shell.saved_work().delete_playlist(playlist.playlist_id))


def _finish(change: Callable[[], object]) -> None:
    if attempt(change):
        dialogs.close()
        st.rerun()


def _whole_list(plays: int, rows: int) -> str:
    if plays > MAX_ITEMS:
        return f"The first {MAX_ITEMS:,} plays of the {rows:,} in the list, which fill a playlist"
    return f"All {plays:,} plays in the list" + f" (its {rows:,} rows share them)" * (rows > plays)


def _bookmarks(plays: list[tuple[str, int]]) -> list[Bookmark]:
    tables = {game_id: shell.library().table(game_id, "possessions") for game_id in dict(plays)}
    return [Bookmark.of(game_id, tables[game_id], possession_id) for game_id, possession_id in plays]


def _title(item: Item) -> str:
    content = item.content
    return shell.plain(content.description if isinstance(content, Bookmark) else content.name)
