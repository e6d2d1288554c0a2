"""Opening and keeping scenes: presets, the library's saved scenes and playlists, and JSON files."""

import zlib
from functools import partial

import streamlit as st
from msgspec.structs import replace
from streamlit.delta_generator import DeltaGenerator

from dashboard import shell
from dashboard.people import everyone
from dashboard.what_if.state import WhatIf
from qball.analysis.cases import presets, to_query
from qball.analysis.edits import refuse_repeated_players
from qball.analysis.react import is_simulated
from qball.analysis.wording import counted, file_stem
from qball.edited_scene import EditedScene
from qball.errors import InputError, ModelError, QBallError
from qball.library.saved import MAX_NAME, MAX_NOTE, Deleted
from qball.scene import MAX_FILE_BYTES, Scene, decode_scenes, encode_scenes

_UPLOAD, _UPLOADED = "what_if_upload", "what_if_uploaded"
_TO_DELETE, _DELETED = "what_if_to_delete", "what_if_deleted"


def scene_picker(what_if: WhatIf) -> None:
    scenes = {f"{scene.title} (scripted)": scene for scene in presets().values()}
    scenes |= {f"Saved: {scene.title}": scene for scene in _saved_scenes(what_if)}
    titles = {title: title for title in scenes}
    st.selectbox(
        "Open a scene",
        index=None,
        placeholder="Presets and saved",
        label_visibility="collapsed",
        width=220,
        **what_if.widget("picked", None, titles, lambda picked: what_if.open(scenes[picked])),
    )


def _saved_scenes(what_if: WhatIf) -> list[EditedScene]:
    try:
        return shell.saved_work().scenes()
    except QBallError as error:  # the rest of the page needs no library
        what_if.errors.setdefault("page", str(error))
        return []


def upload(what_if: WhatIf) -> None:
    with st.popover("Upload", icon=":material/upload:"):
        st.file_uploader(
            "A scene file, as this page downloads and `qball score` reads",
            type="json",
            max_upload_size=MAX_FILE_BYTES >> 20,
            key=_UPLOAD,
            on_change=what_if.action(lambda: _read_upload(what_if), "upload"),
        )
        what_if.show_error("upload")
        name, scenes = st.session_state.get(_UPLOADED, ("", []))
        if len(scenes) > 1:
            st.number_input(
                f"Which of its {len(scenes):,} scenes",
                min_value=1,
                max_value=len(scenes),
                key="what_if_item",
                on_change=what_if.action(
                    lambda: _open_item(what_if, name, scenes, st.session_state["what_if_item"])
                ),
            )


def _read_upload(what_if: WhatIf) -> None:
    st.session_state.pop(_UPLOADED, None)
    if (file := st.session_state[_UPLOAD]) is None:
        return
    read = decode_scenes(file.getvalue(), file.name)
    scenes = read if isinstance(read, list) else [read]
    if not scenes:
        raise InputError(f"{file.name} is an empty list: it holds no scene.")
    st.session_state[_UPLOADED], st.session_state["what_if_item"] = (file.name, scenes), 1
    _open_item(what_if, file.name, scenes, 1)


def _open_item(what_if: WhatIf, name: str, scenes: list[Scene], number: int) -> None:
    refuse_repeated_players(scenes[number - 1], name, everyone())
    what_if.open(
        EditedScene.of(
            scenes[number - 1], f"{name}, scene {number} of {len(scenes)}" if len(scenes) > 1 else name
        )
    )


def save(what_if: WhatIf) -> None:
    opened = what_if.opened
    with st.popover("Save", icon=":material/bookmark_add:"), st.container(width=340):
        if shell.can_change_library():
            _save_form(what_if)
        else:
            st.caption("This library is read-only. Download the scene, or copy this page’s address.")
        what_if.show_error("save")
        with (buttons := st.container(horizontal=True)):
            name = file_stem(opened.title.removesuffix(".json").lower(), "scene")
            name += "-simulated" * is_simulated(opened)
            try:
                content = encode_scenes(what_if.scene)
            except ModelError:  # the page says why it has no model, and the edits can still be kept
                content = encode_scenes(opened.edited)
            shell.download_button("Download JSON", content, f"{name}.json", "application/json")
        if shell.can_change_library():
            _deletion(what_if, buttons)


def _save_form(what_if: WhatIf) -> None:
    try:
        playlists = [playlist.name for playlist in shell.saved_work().playlists()]
    except QBallError:  # the picker has shown it
        playlists = []
    opened = what_if.opened
    # A preset's note is not the user's. A deleted scene's is, and comes back with the next save.
    name, note = opened.title[:MAX_NAME], "" if "preset" in to_query(opened) else opened.note
    # Keys that follow the scene, so that another one gets a fresh form. `hash` would change with a restart.
    scene = zlib.crc32(ascii((name, note)).encode())
    keys = [f"what_if_{part}_{scene}" for part in ("name", "note", "playlist", "new_playlist")]

    def keep(copy: bool) -> None:
        name, note, old, new = (st.session_state.get(key) or "" for key in keys)
        _keep(what_if, name, note, " ".join(new.split()) or old, copy)

    with st.form("what_if_save", border=False):
        st.text_input("Name", name, max_chars=MAX_NAME, key=keys[0])
        st.text_area(
            "Note",
            note,
            max_chars=max(MAX_NOTE, len(note)),
            height=80,
            placeholder="What should the players see?",
            key=keys[1],
        )
        if playlists:  # it takes no typing, because a select box forgets whatever is not ended with Enter
            st.selectbox(
                "Add to a playlist", playlists, None, placeholder="None", filter_mode=None, key=keys[2]
            )
        st.text_input(
            "Or start a new one" if playlists else "Add to a playlist",
            placeholder="Tuesday’s film",
            max_chars=MAX_NAME,
            key=keys[3],
        )
        with st.container(horizontal=True):
            submit = partial(st.form_submit_button, on_click=what_if.action(keep, "save"))
            submit(
                "Save changes" if opened.saved_id else "Save to the library", type="primary", args=(False,)
            )
            if opened.saved_id:
                submit("Save as a copy", args=(True,))


def _keep(what_if: WhatIf, name: str, note: str, playlist: str, copy: bool) -> None:
    work = shell.saved_work()
    played = what_if.state.played if what_if.state.view == "play" else None
    saved = work.save_scene(replace(what_if.opened, title=name, note=note, played=played), copy)
    what_if.update(saved)
    if playlist:
        work.add_once(playlist, saved)
    st.toast(shell.plain(f"Saved “{saved.title}” in {f'“{playlist}”' if playlist else 'the library'}."))


def _deletion(what_if: WhatIf, buttons: DeltaGenerator) -> None:
    """The button that deletes, the question before a deletion, or the way back after one."""
    opened, session = what_if.opened, st.session_state
    if opened.saved_id and buttons.button("Delete saved scene", type="tertiary"):
        session[_TO_DELETE] = opened.saved_id
    if opened.saved_id and session.get(_TO_DELETE) == opened.saved_id:
        st.caption(shell.plain(f"Delete “{opened.title}” and its note? It also leaves your playlists."))
        with st.container(horizontal=True):
            st.button("Delete", type="primary", on_click=what_if.action(_delete, "save"), args=(what_if,))
            st.button("Keep it", on_click=session.pop, args=(_TO_DELETE, None))
    elif _DELETED in session:
        gone, deleted = session[_DELETED]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            entries = len(deleted.rows) - 1
            also = f", and its {counted(entries, 'place')} in playlists" * bool(entries)
            st.caption(shell.plain(f"Deleted “{gone.title}”{also}."), width="stretch")
            st.button("Undo delete", on_click=what_if.action(_restore, "save"), args=(what_if, gone, deleted))


def _delete(what_if: WhatIf) -> None:
    if saved_id := st.session_state.pop(_TO_DELETE, None):
        st.session_state[_DELETED] = (what_if.opened, shell.saved_work().delete_scene(saved_id))
        what_if.update(replace(what_if.opened, saved_id=None, saved_version=""))


def _restore(what_if: WhatIf, gone: EditedScene, deleted: Deleted) -> None:
    work = shell.saved_work()
    work.restore(deleted)
    del st.session_state[_DELETED]
    back = work.scene(gone.saved_id or 0)
    if what_if.opened.saved_id is None and what_if.opened.original == back.original:  # it is still open
        what_if.update(replace(back, edited=what_if.opened.edited, react=what_if.opened.react))
    st.toast(shell.plain(f"“{back.title}” is back."))
