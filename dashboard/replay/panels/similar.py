"""Plays like this: the library's nearest situations to the frame on the court, and how they ended."""

import weakref
from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from dashboard import address, shell
from dashboard.court.reactions import shown_scene
from dashboard.jobs import scoring
from dashboard.replay.panels import filters, listing, playlists
from dashboard.replay.state import Viewer
from qball.analysis.find import Filter, matches
from qball.analysis.replay.moments import Moment, held_row
from qball.analysis.similar import similar_possessions
from qball.analysis.wording import full_name, short_names
from qball.game import NOBODY
from qball.league import when
from qball.scene import Scene


@dataclass(frozen=True)
class Question:
    """The scene that was searched for. It is kept while its results play."""

    scene: Scene
    moment: Moment
    possession_id: int
    title: str


def show(viewer: Viewer) -> None:
    asked: Question | None = st.session_state.get("similar_question")
    watching = asked and viewer.queue and viewer.queue is st.session_state.get("similar_queue")
    question = asked if watching else _question(viewer)
    st.session_state["similar_question"] = question
    if question is None:
        st.caption("Nobody holds the ball in this possession. Open another, and pause on any frame.")
        return
    st.markdown(f"**Plays like this** · {question.title}")
    if watching:
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                "Back to it", size="small", width="stretch", on_click=_return_to, args=(viewer, question)
            )
            st.button(
                "Search from here",
                size="small",
                width="stretch",
                on_click=st.session_state.pop,
                args=("similar_queue", None),
            )
    else:
        st.caption("Pause on any frame, or drag a player, to search from there.")
    page, wanted = address.current(), None
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        if is_filtered := st.toggle("Filter, as in Find", **page.widget("filtered")):
            filters.clear_button()
    if is_filtered:
        wanted = filters.show()
    found = _answers(question, wanted)
    scoring.show_progress()
    if found.empty:
        if wanted:
            st.caption(f"**No play matches.** Take a filter off{shell.if_may_change(', or add games')}.")
        return
    st.caption(
        _endings(found),
        help="The distance is the mean over the ten players, with the handler counted three times.",
    )
    rows = [
        replace(row, moment=Moment(like.game_id, like.period, like.game_clock), figure=f"{like.feet:.1f} ft")
        for row, like in zip(listing.possession_rows(found), found.itertuples(), strict=True)
    ]

    def watch(index: int) -> None:
        listing.open_row(viewer, rows, index)
        st.session_state["similar_queue"] = viewer.queue

    listing.show(
        viewer,
        "Plays like this",
        rows,
        (question.moment, wanted),
        {"open": watch},
        "How far the players stand from these",
    )


def _return_to(viewer: Viewer, question: Question) -> None:
    viewer.open(question.moment)
    if question.possession_id == NOBODY:  # a saved scene is on the court only while it is in the queue
        viewer.queue, viewer.place = [question.moment], 0


def _answers(question: Question, wanted: Filter | None) -> pd.DataFrame:
    """Searched again only when the question, the filter or the library has changed."""
    snapshot = scoring.searchable_snapshot()
    asked = (question, wanted, weakref.ref(snapshot))  # an idle tab must not keep an old season in memory
    if st.session_state.get("similar_answers", (None,))[0] != asked:
        own = (question.moment.game_id, question.possession_id)
        among = matches(snapshot, wanted)[0] if wanted else None
        found = similar_possessions(question.scene, snapshot, exclude=own, among=among)
        st.session_state["similar_answers"] = (asked, found)
    return st.session_state["similar_answers"][1]


def _question(viewer: Viewer) -> Question | None:
    """The paused frame, edits and all; else the last frame with the ball in someone's hands."""
    if saved := playlists.queued_scene(viewer):
        return Question(shown_scene(saved), viewer.queue[viewer.place], NOBODY, shell.plain(saved.title))
    position, clip = viewer.position, viewer.position.clip
    row = held_row(clip, len(clip.frames) if position.playing else position.row)
    position = replace(position, row=row, playing=False)
    scene, moment = position.edited or position.original, position.moment
    if scene is None:
        return None
    if position.edited and (case := position.edited_scene()):
        scene = shown_scene(case)
    handler_id, players = scene.offense[scene.handler].player_id or 0, position.game.players
    handler = short_names(players).get(handler_id) or full_name(handler_id, players)
    title = f"{handler}, {when(clip.period, clip.game_clock[row])}{', edited' * bool(position.edited)}"
    return Question(scene, moment, clip.possession_id, shell.plain(title))


def _endings(found: pd.DataFrame) -> str:
    known = found[found["points"].notna()]
    if known.empty:
        return f"The nearest {len(found)}. Their results are unknown."
    scored, lost = int((known["points"] > 0).sum()), int((known["ending"] == "turnover").sum())
    return (
        f"Of the nearest {len(known)}, {scored} scored and {lost} lost the ball: "
        f"**{known['points'].mean():.2f} points** a play."
    )
