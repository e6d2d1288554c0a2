"""Opening and keeping scenes: presets, the library's saved scenes and playlists, and JSON files."""

import zlib
from collections.abc import Callable

import streamlit as st
from msgspec.structs import replace

from dashboard import shell
from dashboard.what_if.state import Desk
from qball.analysis.cases import presets, to_query
from qball.analysis.wording import counted, file_stem
from qball.edited_scene import EditedScene
from qball.errors import InputError, QBallError
from qball.library.saved import MAX_NAME, MAX_NOTE, Deleted
from qball.scene import MAX_FILE_BYTES, Scene, decode_scenes, encode_scenes

_UPLOAD, _UPLOADED = "what_if_upload", "what_if_uploaded"
_TO_DELETE, _DELETED = "what_if_to_delete", "what_if_deleted"


def scene_picker(desk: Desk) -> None:
    scenes = {f"{scene.title} (scripted)": scene for scene in presets().values()}
    scenes |= {f"Saved: {scene.title}": scene for scene in _saved_scenes(desk)}
    titles = {title: title for title in scenes}
    st.selectbox(
        "Open a scene",
        index=None,
        placeholder="Presets and saved",
        label_visibility="collapsed",
        width=260,
        **desk.bound("picked", None, titles, lambda picked: desk.open(scenes[picked])),
    )


def _saved_scenes(desk: Desk) -> list[EditedScene]:
    try:
        return shell.saved_work().scenes()
    except QBallError as error:  # the rest of the page needs no library
        desk.problems.setdefault("page", str(error))
        return []


def upload(desk: Desk) -> None:
    with st.popover("Upload", icon=":material/upload:"):
        st.file_uploader(
            "A scene file, as this page downloads and `qball score` reads",
            type="json",
            max_upload_size=MAX_FILE_BYTES >> 20,
            key=_UPLOAD,
            on_change=desk.action(lambda: _read_upload(desk), "upload"),
        )
        desk.show_problem("upload")
        name, scenes = st.session_state.get(_UPLOADED, ("", []))
        if len(scenes) > 1:
            st.number_input(
                f"Which of its {len(scenes):,} scenes",
                min_value=1,
                max_value=len(scenes),
                key="what_if_item",
                on_change=desk.action(
                    lambda: _open_item(desk, name, scenes, st.session_state["what_if_item"])
                ),
            )


def _read_upload(desk: Desk) -> None:
    st.session_state.pop(_UPLOADED, None)
    if (file := st.session_state[_UPLOAD]) is None:
        return
    read = decode_scenes(file.getvalue(), file.name)
    scenes = read if isinstance(read, list) else [read]
    if not scenes:
        raise InputError(f"{file.name} is an empty list: it holds no scene.")
    st.session_state[_UPLOADED], st.session_state["what_if_item"] = (file.name, scenes), 1
    _open_item(desk, file.name, scenes, 1)


def _open_item(desk: Desk, name: str, scenes: list[Scene], number: int) -> None:
    desk.open(
        EditedScene.of(
            scenes[number - 1], f"{name}, scene {number} of {len(scenes)}" if len(scenes) > 1 else name
        )
    )


def save(desk: Desk) -> None:
    case = desk.case
    with st.popover("Save", icon=":material/bookmark_add:"), st.container(width=340):
        if shell.can_change_library():
            _save_form(desk)
        else:
            st.caption("This library is read-only. Download the scene, or copy this page’s address.")
        desk.show_problem("save")
        with st.container(horizontal=True):
            name = file_stem(case.title.removesuffix(".json").lower(), "scene")
            st.download_button(
                "Download JSON",
                encode_scenes(case.edited),
                f"{name}.json",
                "application/json",
                on_click="ignore",
                icon=":material/download:",
            )
            if case.saved_id and shell.can_change_library():
                st.button(
                    "Delete saved scene", type="tertiary", on_click=_ask_to_delete, args=(case.saved_id,)
                )
        if shell.can_change_library():
            _deletion(desk)


def _save_form(desk: Desk) -> None:
    try:
        playlists = [playlist.name for playlist in shell.saved_work().playlists()]
    except QBallError:  # the picker has shown it
        playlists = []
    # A preset's note is not the user's. A deleted scene's is, and comes back with the next save.
    name, note = desk.case.title[:MAX_NAME], "" if "preset" in to_query(desk.case) else desk.case.note
    # Keys that follow the scene, so that another one gets a fresh form. `hash` would change with a restart.
    scene = zlib.crc32(ascii((name, note)).encode())
    keys = [f"what_if_{part}_{scene}" for part in ("name", "note", "playlist", "new_playlist")]

    def keeping(copy: bool) -> Callable[[], None]:
        def keep() -> None:
            name, note, old, new = (st.session_state.get(key) or "" for key in keys)
            _keep(desk, name, note, " ".join(new.split()) or old, copy)

        return desk.action(keep, "save")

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
            st.form_submit_button(
                "Save changes" if desk.case.saved_id else "Save to the library",
                type="primary",
                on_click=keeping(copy=False),
            )
            if desk.case.saved_id:
                st.form_submit_button("Save as a copy", on_click=keeping(copy=True))


def _keep(desk: Desk, name: str, note: str, playlist: str, copy: bool) -> None:
    work = shell.saved_work()
    desk.case = saved = work.save_scene(replace(desk.case, title=name, note=note), copy)
    listed = [work.items(each.playlist_id) for each in work.playlists() if each.name == playlist]
    if playlist and all(item.content != saved for items in listed for item in items):
        work.add(playlist, [saved])
    st.toast(shell.plain(f"Saved “{saved.title}” in {f'“{playlist}”' if playlist else 'the library'}."))


def _deletion(desk: Desk) -> None:
    """The question before a deletion, or the way back after one."""
    if (saved := desk.case).saved_id and st.session_state.get(_TO_DELETE) == saved.saved_id:
        st.caption(shell.plain(f"Delete “{saved.title}” and its note? It also leaves your playlists."))
        with st.container(horizontal=True):
            st.button("Delete", type="primary", on_click=desk.action(lambda: _delete(desk, saved), "save"))
            st.button("Keep it", on_click=_ask_to_delete, args=(None,))
    elif _DELETED in st.session_state:
        gone, deleted = st.session_state[_DELETED]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            entries = len(deleted.rows) - 1
            also = f", and its {counted(entries, 'place')} in playlists" * bool(entries)
            st.caption(shell.plain(f"Deleted “{gone.title}”{also}."), width="stretch")
            st.button("Undo delete", on_click=desk.action(lambda: _restore(desk, gone, deleted), "save"))


def _ask_to_delete(saved_id: int | None) -> None:
    st.session_state[_TO_DELETE] = saved_id


def _delete(desk: Desk, saved: EditedScene) -> None:
    st.session_state[_DELETED] = (saved, shell.saved_work().delete_scene(saved.saved_id or 0))
    desk.case, st.session_state[_TO_DELETE] = replace(saved, saved_id=None, saved_version=""), None


def _restore(desk: Desk, gone: EditedScene, deleted: Deleted) -> None:
    work = shell.saved_work()
    work.restore(deleted)
    del st.session_state[_DELETED]
    back = work.scene(gone.saved_id or 0)
    if desk.case.saved_id is None and desk.case.original == back.original:  # it is still open
        desk.case = replace(back, edited=desk.scene)
    st.toast(shell.plain(f"“{back.title}” is back."))
