"""What-if: edit one frozen moment, and see what each option is worth, and why."""

from pathlib import Path

import streamlit as st

from dashboard import shell
from dashboard.what_if import compare, controls, files, stand, suggestion, table, text, why
from dashboard.what_if.cache import Board, board_of, shap_loading
from dashboard.what_if.state import SHOWN, VIEWS, Desk, current_desk


def toolbar(desk: Desk) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        files.scene_picker(desk)
        files.save(desk)
        files.upload(desk)
        st.space("stretch")
        for name, label, choices in (("view", "View", VIEWS), ("shown", "Numbers on the court", SHOWN)):
            bound = desk.bound(name, getattr(desk, name), choices)
            st.segmented_control(label, required=True, label_visibility="collapsed", **bound)


def one_court(desk: Desk, before: Board, board: Board) -> None:
    case = desk.case
    with st.container(key="what_if_layout"):
        left, beside = st.container(gap="xxsmall"), st.container(gap="xsmall")
    court = left.container()
    with left:
        text.cautions(board)
        if case.note:
            text.say(case.note, kind="note")
    with beside:
        controls.show(desk, board)
        table.show(
            board,
            before.appraisal if case.is_edited else None,
            marked=(desk.option, desk.versus) if desk.view == "why" else (),
            taken=case.taken if case.edited.handler == case.original.handler else None,
        )
        {"why": why, "stand": stand, "suggestion": suggestion}[desk.view].show(desk, board, court)


desk = current_desk()
st.html(Path(why.__file__).with_name("style.css"))
with st.container(key="what_if_page", gap="xsmall"):
    toolbar(desk)
    with st.container():
        desk.show_problem()
        with st.spinner(shell.LOADING):
            before, board = board_of(desk.case.original), board_of(desk.scene)
    why.settle(desk, board)
    desk.write()
    if desk.view == "compare":
        compare.show(desk, before, board)
    else:
        one_court(desk, before, board)
desk.problems.clear()
shap_loading()
