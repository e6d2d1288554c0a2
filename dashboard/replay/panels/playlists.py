"""Playlists: plays, saved scenes and drawn plays with notes, which play in order and export as CSV."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd
import streamlit as st

from dashboard import address, shell
from dashboard.court.still import still_court
from dashboard.draw.opening import open_drawing
from dashboard.film import markup
from dashboard.film.sportscode import playlist_dialog
from dashboard.jobs import scoring
from dashboard.people import everyone
from dashboard.replay.panels import dialogs, listing, saving
from dashboard.replay.state import Viewer
from dashboard.runs.saved import watch_saved
from dashboard.video.button import playlist_video
from qball.analysis.cases import run_query, to_query
from qball.analysis.playlists import as_now, located, playlist_table
from qball.analysis.replay.moments import Moment
from qball.analysis.telling import named
from qball.analysis.wording import file_stem, signed
from qball.demo import DEMO_GAME_ID
from qball.drawing import SavedDrawing
from qball.edited_scene import EditedScene
from qball.league import when
from qball.library.bookmarks import Bookmark
from qball.library.saved import Item
from qball.library.store import GameInfo
from qball.library.tables import csv_bytes

_HOW_TO_ADD = "Open a play and press **Add to playlist**, below."


@dataclass(frozen=True)
class QueuedItem(Moment):
    """An item in the court's queue. While a saved scene is shown, the hidden replay stays on the demo."""

    item_id: int = 0
    scene: EditedScene | None = None
    drawn: SavedDrawing | None = None  # whose `scene` is where it starts


def show(viewer: Viewer) -> None:
    work, may_change = shell.saved_work(), shell.can_change_library()
    playlists = {playlist.playlist_id: playlist for playlist in work.playlists()}
    _offer_undo()
    if not playlists:
        st.markdown("**No playlists yet**")
        st.caption(f"{_HOW_TO_ADD} What-if and Draw add their own." if may_change else shell.why_read_only())
        return
    page, names = address.current(), {playlist_id: each.name for playlist_id, each in playlists.items()}
    chosen = st.selectbox("Playlist", label_visibility="collapsed", **page.widget("playlist", names))
    items, library = work.items(chosen), shell.library()
    rows = _rows(items)

    def reread() -> list[Moment]:
        return [row.moment for row in _rows(work.items(chosen)) if row.moment]

    if viewer.starts_list:
        viewer.starts_list, item_ids = False, [item.item_id for item in items]
        if page.state.item in item_ids and rows[item_ids.index(page.state.item)].moment:
            index, clip = item_ids.index(page.state.item), viewer.position.clip
            row = rows[index]
            is_open = row.moment and (row.moment.game_id, row.possession_id) == (
                clip.game_id,
                clip.possession_id,
            )
            (listing.follow if is_open else listing.open_row)(viewer, rows, index, reread)
            st.rerun()
        page.problems += ["This link's entry is not in the playlist."] * bool(page.state.item)
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.button(
            "Play all",
            type="primary",
            icon=":material/play_arrow:",
            width="stretch",
            size="small",
            disabled=not any(row.moment for row in rows),
            on_click=listing.open_row,
            args=(viewer, rows, 0, reread),
        )
        if may_change:
            st.button("Edit", size="small", on_click=saving.edit_playlist, args=(playlists[chosen],))
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        if rows:
            playlist_video(playlists[chosen])
        st.download_button(
            "CSV",
            lambda: csv_bytes(playlist_table(library, items)),
            f"{file_stem(playlists[chosen].name, 'playlist')}.csv",
            "text/csv",
            on_click="ignore",
            size="small",
        )
        st.button("XML", size="small", on_click=dialogs.ask, args=(playlist_dialog, playlists[chosen]))
    actions: dict[str, Callable[[int], object]] = {
        "note": lambda index: saving.edit_note(items[index], rows[index].text),
        "up": lambda index: saving.attempt(lambda: work.move(items[index].item_id, -1)),
        "down": lambda index: saving.attempt(lambda: work.move(items[index].item_id, 1)),
        "remove": lambda index: saving.remove_item(items[index], rows[index].text),
    }
    if rows:
        listing.show(viewer, "Playlist", rows, chosen, actions if may_change else {}, reread=reread)
    else:
        st.caption(f"This playlist is empty. {_HOW_TO_ADD * may_change}")


def _rows(items: list[Item]) -> list[listing.Row]:
    games = listing.games_by_id()
    marks = [(item.item_id, item.content) for item in items if isinstance(item.content, Bookmark)]
    places = _places(repr((shell.library().folder, [info.revision for info in games.values()], marks)), items)
    stories = _stories(items, places)
    return [_row(item, places.get(item.item_id), games, stories.get(item.item_id, "")) for item in items]


def _stories(items: list[Item], places: dict[int, pd.Series]) -> dict[int, str]:
    """By `item_id`, for the plays whose games have been scored."""
    if not places:
        return {}
    season, stories = scoring.season(), {}
    scores, names = cache(season.scores), season.namer()
    for item in items:
        if (
            item.item_id in places
            and isinstance(play := item.content, Bookmark)
            and (scored := scores(play.game_id))
        ):
            story = scored.possessions["story"][int(places[item.item_id]["possession_id"])].as_py()
            stories[item.item_id] = named(story, names(play.game_id))
    return stories


def _offer_undo() -> None:
    if deleted := saving.changes().deleted:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            st.caption(shell.plain(f"Deleted “{deleted[0]}”"), width="stretch")
            st.button("Undo delete", size="small", on_click=saving.attempt, args=(saving.undo_delete,))


@st.cache_resource(max_entries=4, show_spinner=False)
def _places(state: str, _items: list[Item]) -> dict[int, pd.Series]:
    """Replay runs again at every pause, and a long playlist reads a table of each of its games."""
    return located(shell.library(), _items)


def queued_item_id(viewer: Viewer) -> int:
    """Of the item that a playlist has reached, or 0."""
    return getattr(viewer.queue[viewer.place], "item_id", 0) if viewer.queue else 0


def queued_scene(viewer: Viewer) -> EditedScene | None:
    """The saved scene that a playlist has reached, which then takes the replay's place."""
    queued = viewer.queue[viewer.place] if viewer.queue else None
    return queued.scene if isinstance(queued, QueuedItem) else None


def show_scene(viewer: Viewer, saved: EditedScene) -> None:
    queued = viewer.queue[viewer.place]
    assert isinstance(queued, QueuedItem)

    def on_end() -> None:
        if queued_item_id(viewer) == queued.item_id:
            viewer.skip(1)

    def skip(steps: int) -> None:
        if queued_item_id(viewer) == queued.item_id:
            address.new_entry()
            viewer.skip(steps)

    reached = markup.Queued(queued.item_id, viewer.cue, on_end, skip)
    if queued.drawn:
        from dashboard.draw import watch  # Replay's first paint does not wait for the engine

        watch.show(queued.drawn.drawing, reached)
    elif saved.played:
        watch_saved(saved, reached)
    else:
        _show_still(saved, reached)
    with st.container(horizontal=True, horizontal_alignment="center"):
        for label, steps, possible in (("Previous", -1, viewer.has_previous), ("Next", 1, viewer.has_next)):
            st.button(
                label,
                type="primary" if steps > 0 else "secondary",
                disabled=not possible,
                on_click=skip,
                args=(steps,),
            )
        if queued.drawn and st.button("Open in Draw"):
            open_drawing(queued.drawn)
        if not queued.drawn and st.button("Open in What-if"):
            address.go("what-if", to_query(saved) | run_query(saved.played))


def _show_still(saved: EditedScene, queued: markup.Queued) -> None:
    from qball.analysis.runs.clips import cast_of

    still_court(
        saved.edited,
        key="playlist_scene",
        original=saved.original,
        editable=False,
        react=saved.react,
        title=saved.title,
        note="Scripted scene" if saved.scripted else "Saved scene",
        players=everyone(),
        film=markup.film_data(queued.item_id, None) | {"ids": cast_of(saved.edited, {}).ids},
        on_film=queued.follow,
    )


def _row(item: Item, place: pd.Series | None, games: dict[str, GameInfo], story: str) -> listing.Row:
    content = item.content
    if not isinstance(content, Bookmark):
        if isinstance(content, SavedDrawing):
            drawn, scene = content, EditedScene.of(content.drawing.scene, content.drawing.title)
        else:
            drawn, scene = None, content
        queued = QueuedItem(DEMO_GAME_ID, item_id=item.item_id, scene=scene, drawn=drawn)
        kind = "Drawn play" if drawn else "Simulated run" if scene.played else "Saved scene"
        return listing.Row(
            queued, None, scene.edited.offense_team_id or 0, kind, scene.title, note=item.notes
        )
    content = as_now(content, place)
    game = listing.where(content.game_id, content.team_id, games)
    decision = content.decision
    heading = f"{when(content.period, decision.clock if decision else content.end_clock)} · {game}"
    row = listing.Row(None, None, content.team_id, heading, content.description, note=item.note)
    if decision:
        figure = "" if decision.gain is None else signed(decision.gain)
        row = replace(row, text=decision.text, figure=figure, note=f"{decision.why}\n{item.note}".strip())
    elif story:
        row = replace(row, text=story, note=f"{content.description}\n{item.note}".strip())
    if place is None:
        why = (
            "No longer tracked in this game."
            if content.game_id in games
            else "Its game is not in the library."
        )
        return replace(row, note=f"{why}\n{row.note}".strip())
    queued = QueuedItem(
        content.game_id, content.period, content.start_clock, playing=True, item_id=item.item_id
    )
    queued = replace(queued, ghosts=decision.ghosts if decision else None)
    return replace(row, moment=queued, possession_id=int(place["possession_id"]))
