"""Replay: pick a possession, play it, pause, and drag."""

import streamlit as st

from dashboard import address, shell
from dashboard.court.reactions import shown_scene
from dashboard.draw.opening import draw_from
from dashboard.games.imports import real_game_button
from dashboard.replay.court import load_model_once_painted, possession_list, replay_court
from dashboard.replay.panels import column, playlists, saving
from dashboard.replay.state import Viewer, current_viewer
from qball.analysis.cases import to_query
from qball.analysis.replay.moments import Moment


def open_what_if(viewer: Viewer) -> None:
    command = viewer.wants_what_if
    view = {"view": "play"} if command == "play_out" else {}
    viewer.wants_what_if, measure = "", address.current().state.display.measure
    if scene := viewer.position.edited_scene():
        if command == "draw":
            draw_from(shown_scene(scene), scene.title)
        model = {} if viewer.position.motion else {"model": "factors"}
        shown = {"shown": measure} if measure == "q_ball" else {}
        address.go("what-if", to_query(scene) | model | shown | view)


def first_steps() -> None:
    """For a newcomer, whose library is still empty."""
    st.container(key="first_steps_lead").caption("Drag any player on the court. Then:")
    buttons, note = st.container(horizontal=True, gap="xsmall", key="first_steps"), st.container()
    with buttons:
        if st.button("Draw a play", help="And see how a simulated defense answers it"):
            address.go("draw")
        real_game_button(note)


def pick_game(viewer: Viewer) -> None:
    def open_game(game_id: str) -> None:
        address.new_entry()
        viewer.open(Moment(game_id))

    titles = shell.game_titles()
    games = address.current().widget("game", titles, open_game, viewer.position.game.game_id)
    st.container(key="replay_game").selectbox("Game", label_visibility="collapsed", **games)
    if len(titles) == 1:
        first_steps()
    possession_list(viewer)


viewer = current_viewer()
saving.show()
if viewer.wants_what_if:
    open_what_if(viewer)

problem = st.empty()  # always there, so that the court keeps its place on the page
if viewer.problem:
    problem.warning(shell.plain(viewer.problem))

with st.container(key="replay_layout"):
    beside, court = st.container(key="replay_beside", gap="xsmall"), st.container()
saved_scene = playlists.queued_scene(viewer)
with court:
    if saved_scene:
        playlists.show_scene(viewer, saved_scene)
    else:
        replay_court(viewer)
with beside:
    for notice in filter(None, (*viewer.position.problems, viewer.model_problem)):
        st.warning(shell.plain(notice))
    column.show(viewer, pick_game)

if not (saved_scene or address.is_leaving()):
    load_model_once_painted(viewer)
