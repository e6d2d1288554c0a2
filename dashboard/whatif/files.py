"""Opening and keeping scenes: presets, the library's saved scenes and playlists, and JSON files."""

from collections.abc import Callable

import streamlit as st

from dashboard import shell
from dashboard.whatif.desk import Desk, case_of
from qball.analysis.cases import Case, presets
from qball.analysis.wording import file_stem
from qball.errors import InputError, QBallError
from qball.library.saved import MAX_NAME, MAX_NOTE, SavedScene
from qball.scene import MAX_FILE_BYTES, Scene, decode_scenes, encode_scenes

_UPLOAD, _UPLOADED = "what_if_upload", "what_if_uploaded"


def scene_picker(desk: Desk) -> None:
    titles = {("preset", name): f"{case.title} (scripted)" for name, case in presets().items()}
    titles |= {("saved", str(saved.scene_id)): f"Saved: {saved.name}" for saved in _saved_scenes(desk)}
    st.selectbox(
        "Open a scene",
        index=None,
        placeholder="Presets and saved",
        label_visibility="collapsed",
        width=260,
        **desk.bound("picked", None, titles, lambda picked: desk.open_source(*picked)),
    )


def _saved_scenes(desk: Desk) -> list[SavedScene]:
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
        Case.of(scenes[number - 1], f"{name}, scene {number} of {len(scenes)}" if len(scenes) > 1 else name)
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
            if (saved := desk.saved) and shell.can_change_library():
                hint = "It also leaves your playlists. It stays open here, so you can save it again."
                st.button(
                    "Delete saved scene",
                    help=hint,
                    type="tertiary",
                    on_click=desk.action(lambda: _delete(desk, saved), "save"),
                )


def _save_form(desk: Desk) -> None:
    try:
        playlists = [playlist.name for playlist in shell.saved_work().playlists()]
    except QBallError:  # the picker has shown it
        playlists = []
    name, note = desk.case.title[:MAX_NAME], desk.saved.note if desk.saved else ""
    # Keys that follow the scene, so that another one gets a fresh form.
    keys = [f"what_if_{part}_{hash((name, note))}" for part in ("name", "note", "playlist")]

    def keeping(replacing: SavedScene | None) -> Callable[[], None]:
        return desk.action(lambda: _keep(desk, replacing, *(st.session_state[key] for key in keys)), "save")

    with st.form("what_if_save", border=False):
        st.text_input("Name", name, max_chars=MAX_NAME, key=keys[0])
        st.text_area(
            "Note",
            note,
            max_chars=MAX_NOTE,
            height=80,
            placeholder="What should the players see?",
            key=keys[1],
        )
        st.selectbox(
            "Add to a playlist",
            playlists,
            index=None,
            accept_new_options=True,
            placeholder="None, or type a new name",
            key=keys[2],
        )
        with st.container(horizontal=True):
            st.form_submit_button(
                "Save changes" if desk.saved else "Save to the library",
                type="primary",
                on_click=keeping(desk.saved),
            )
            if desk.saved:
                st.form_submit_button("Save as a copy", on_click=keeping(None))


def _keep(desk: Desk, replacing: SavedScene | None, name: str, note: str, playlist: str | None) -> None:
    case, work = desk.case, shell.saved_work()
    saved = work.save_scene(
        name,
        case.edited,
        note,
        original=case.original,
        taken=case.taken,
        scripted=case.scripted,
        replacing=replacing,
    )
    desk.case, desk.source = case_of(saved), saved
    listed = [work.items(each.playlist_id) for each in work.playlists() if each.name == playlist]
    if playlist and all(item.content != saved for items in listed for item in items):
        work.add(playlist, [saved])
    st.toast(shell.plain(f"Saved “{saved.name}” in {f'“{playlist}”' if playlist else 'the library'}."))


def _delete(desk: Desk, saved: SavedScene) -> None:
    shell.saved_work().delete_scene(saved.scene_id)
    desk.source = None
    st.toast(shell.plain(f"Deleted “{saved.name}”."))
