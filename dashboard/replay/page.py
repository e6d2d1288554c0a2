"""Replay: pick a possession, play it, pause, and drag."""

import streamlit as st

from dashboard import shell
from dashboard.games.imports import real_game_button
from dashboard.replay.court import load_model_once_painted, possession_list, replay_court
from dashboard.replay.panels import column, playlists, saving
from dashboard.replay.state import Viewer, current_viewer
from qball.analysis.cases import to_query
from qball.edited_scene import EditedScene
from qball.league import when


def open_what_if(viewer: Viewer) -> None:
    viewer.wants_what_if = False
    playhead = viewer.playhead
    if playhead.original is None:
        return
    moment = playhead.moment
    home, away = (team.abbreviation for team in playhead.game.teams)
    title = f"{away} at {home}, {when(moment.period or 1, moment.clock)}"
    taken = playhead.clip.option_taken(playhead.row)
    edited = playhead.edited or playhead.original
    query = to_query(EditedScene(playhead.original, edited, title, taken, playhead.game.scripted))
    st.switch_page("what_if/page.py", query_params=query | ({} if playhead.motion else {"model": "factors"}))


def pick_game(viewer: Viewer) -> None:
    titles = shell.game_titles()
    st.session_state["replay_game"] = viewer.playhead.game.game_id
    st.selectbox(
        "Game",
        titles,
        format_func=titles.__getitem__,
        key="replay_game",
        on_change=lambda: viewer.open_game(st.session_state["replay_game"]),
        label_visibility="collapsed",
    )
    if len(titles) == 1:
        real_game_button()
    possession_list(viewer)


saving.show()
viewer = current_viewer()
if viewer.wants_what_if:
    open_what_if(viewer)

problem = st.empty()  # always there, so that the court keeps its place on the page
if viewer.problem:
    problem.warning(f"{shell.plain(viewer.problem)} The Games page lists your games, and adds more.")

with st.container(key="replay_layout"):
    beside, court = st.container(key="replay_beside", gap="xsmall"), st.container()
saved_scene = playlists.scene_on_stage(viewer)
with court:
    if saved_scene:
        playlists.show_scene(viewer, saved_scene)
    else:
        replay_court(viewer)
with beside:
    for notice in filter(None, (viewer.playhead.notice, viewer.model_problem)):
        st.warning(shell.plain(notice))
    column.show(viewer, pick_game)

if not saved_scene:
    load_model_once_painted(viewer)
