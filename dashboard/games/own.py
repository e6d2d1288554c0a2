"""Your library: its games, and the chosen one's quality report."""

import html

import streamlit as st

from dashboard import address, shell
from dashboard.games import imports
from dashboard.games.changes import NEWEST, fresh_key, reset_after_change, table_height
from dashboard.jobs import changes
from dashboard.moments import open_replay
from qball.analysis.replay.moments import Moment
from qball.errors import QBallError
from qball.library.quality import minutes, quality_report, rate, summary
from qball.library.store import GameInfo

state = st.session_state


def show(games: list[GameInfo]) -> None:
    if removed := state.pop("games_removed", None):
        st.toast(f"Removed {shell.plain(removed)}.")
    for game_id, reason in shell.library().damaged().items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(shell.plain(reason))
            if shell.can_change_library() and st.button("Remove", key=f"games_damaged_{game_id}"):
                _confirm_removal(game_id, f"Game {game_id}")
    if not games:
        st.subheader("No games yet")
        advice = "Pick **Public games**, or **Upload** a file." if shell.can_change_library() else ""
        st.write(f"Until there is one, Replay shows scripted plays. {advice}")
        imports.real_game_button(with_outcome=False)  # outcomes are on top of this page
        return
    page, by_id = address.current(), {info.game_id: info for info in games}
    if (wanted := state.pop(NEWEST, None)) in by_id:
        page.set(game=wanted)
    with st.container(key="games_layout"):
        listing, details = st.container(), st.container()
    with listing:
        _games_table(games)
    with details:
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen = page.state.game if page.state.game in by_id else games[0].game_id
            titles = {info.game_id: info.title for info in games}
            st.selectbox("Game", label_visibility="collapsed", **page.widget("game", titles, value=chosen))
            if st.button("Replay", type="primary", icon=":material/play_arrow:"):
                open_replay(Moment(chosen))
            if shell.can_change_library():
                _play_by_play_upload(by_id[chosen])
                if st.button("Remove", icon=":material/delete:"):
                    _confirm_removal(chosen, by_id[chosen].title)
        _report(by_id[chosen])


def _games_table(games: list[GameInfo]) -> None:
    key, page = fresh_key("table"), address.current()

    def choose() -> None:
        for row, _ in state[key].selection.cells:
            page.set(game=games[min(row, len(games) - 1)].game_id)

    st.dataframe(
        {
            "Date": [info.date for info in games],
            "Game": [info.matchup for info in games],
            "Id": [info.game_id for info in games],
            "Tracked": [minutes(info.tracked_seconds).zfill(5) for info in games],
            "Frame rate": [rate(info) for info in games],
            "Possessions": [info.possessions for info in games],
            "Play-by-play": ["Yes" if info.has_play_by_play else "No" for info in games],
        },
        height=table_height(len(games)),
        hide_index=True,
        on_select=choose,
        selection_mode="single-cell",
        key=key,
    )
    hours = sum(info.tracked_seconds for info in games) / 3600
    st.caption(
        f"{sum(info.possessions for info in games):,} possessions in {hours:,.1f} hours of tracked play."
    )


def _play_by_play_upload(info: GameInfo) -> None:
    with st.popover("Replace play-by-play" if info.has_play_by_play else "Add play-by-play"):
        upload = st.file_uploader(
            "PlayByPlayV2 or V3 of this game, as CSV or JSON", key=fresh_key(f"log_{info.game_id}")
        )
    if upload:
        changes.add_play_by_play(upload, info.game_id)
        reset_after_change()
        st.rerun()


def _report(info: GameInfo) -> None:
    st.write(summary(info))
    for column, (heading, lines) in zip(
        st.columns(2, gap="medium"), quality_report(info).items(), strict=True
    ):
        rows = "".join(
            f"<dt>{html.escape(name)}</dt><dd>{html.escape(value)}</dd>" for name, value in lines.items()
        )
        column.html(f'<section class="quality-report"><h5>{heading}</h5><dl>{rows}</dl></section>')


@st.dialog("Remove this game?")
def _confirm_removal(game_id: str, title: str) -> None:
    st.write(f"**{shell.plain(title)}** will leave the library. Your own files, playlists and notes stay.")
    with st.container(horizontal=True):
        confirmed = st.button("Remove game", type="primary")
        if st.button("Keep it"):
            st.rerun()
    if confirmed:
        try:
            shell.require_change_rights()
            shell.library().remove(game_id)
        except QBallError as error:
            shell.show_error(error)
            return
        state["games_removed"] = title
        reset_after_change()
        st.rerun()
