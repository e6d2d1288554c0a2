"""Games: the library with each game's quality report, the public games, and uploads."""

import datetime
import html

import streamlit as st

from dashboard import getting, shell
from qball.errors import QBallError
from qball.library.outcomes import Outcome
from qball.library.quality import minutes, quality_report, rate, summary
from qball.library.store import GameInfo
from qball.readers.catalogue import CREDIT, PublicGame, public_games, select
from qball.readers.league import TEAMS

TABLE_HEIGHT, TABLE_ROWS = 500, 14  # what fits a laptop
MEGABYTES_A_GAME = 6
READ_ONLY = "This app is shared, so its library cannot be changed here. Its owner can pass `--allow-changes`."

REPORT_STYLE = """<style>
.quality-report h5 { margin: 0 0 .4rem; padding: 0; }
.quality-report dl { display: grid; grid-template-columns: 1fr auto; margin: 0; padding: 0; }
.quality-report dl > * { margin: 0; padding: .16rem 0; border-top: 1px solid #808a9d2e; font-size: .87rem; }
.quality-report dt { font-weight: 400; opacity: .8; }
.quality-report dd { padding-left: .6rem; text-align: right; font-variant-numeric: tabular-nums; }
</style>"""

library = shell.library()
state = st.session_state


def finish(outcomes: list[Outcome]) -> None:
    """Show the page again with the changed library, and with its uploaders empty."""
    state["games_outcomes"] = outcomes
    state["games_changes"] = state.get("games_changes", 0) + 1
    if changed := [outcome.game_id for outcome in outcomes if outcome.game_id and not outcome.refused]:
        state["games_next"] = changed[0]
    st.rerun()


def fresh(key: str) -> str:
    """A widget key that changes with the library."""
    return f"games_{key}_{state.get('games_changes', 0)}"


@st.dialog("Remove this game?")
def confirm_removal(game_id: str, title: str) -> None:
    st.write(f"**{shell.plain(title)}** will leave the library. Your own files, playlists and notes stay.")
    with st.container(horizontal=True):
        if st.button("Remove game", type="primary") and shell.can_change_library():
            try:
                library.remove(game_id)
            except QBallError as error:
                finish([Outcome("refused", str(error))])
            state["games_removed"] = title
            finish([])
        if st.button("Keep it"):
            st.rerun()


def library_tab(games: list[GameInfo]) -> None:
    for game_id, reason in library.damaged().items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(shell.plain(reason))
            if shell.can_change_library() and st.button("Remove", key=f"games_damaged_{game_id}"):
                confirm_removal(game_id, f"Game {game_id}")
    if not games:
        st.subheader("No games yet")
        st.write(
            "Until there is one, Replay shows scripted plays. Pick **Public games**, or **Upload** a file."
        )
        if fetched := getting.real_game_button():
            st.switch_page("views/replay.py", query_params={"game": fetched})
        return
    by_id = {info.game_id: info for info in games}
    if (wanted := state.pop("games_next", None)) in by_id:
        state["games_chosen"] = wanted
    listing, details = st.columns(2, gap="medium")
    with listing:
        games_table(games)
    with details:
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen = st.selectbox(
                "Game",
                by_id,
                format_func=lambda id_: by_id[id_].title,
                key="games_chosen",
                label_visibility="collapsed",
            )
            if st.button("Replay", type="primary", icon=":material/play_arrow:"):
                st.switch_page("views/replay.py", query_params={"game": chosen})
            if shell.can_change_library():
                play_by_play_upload(by_id[chosen])
                if st.button("Remove", icon=":material/delete:"):
                    confirm_removal(chosen, by_id[chosen].title)
        report(by_id[chosen])


def games_table(games: list[GameInfo]) -> None:
    key = fresh("table")

    def choose() -> None:
        for row, _ in state[key].selection.cells:
            state["games_chosen"] = games[min(row, len(games) - 1)].game_id

    st.dataframe(
        {
            "Date": [info.date for info in games],
            "Game": [info.matchup for info in games],
            "Id": [info.game_id for info in games],
            "Tracked": [minutes(info.tracked_seconds).zfill(5) for info in games],
            "Frames": [rate(info) for info in games],
            "Possessions": [info.possessions for info in games],
            "Play-by-play": ["Yes" if info.has_play_by_play else "No" for info in games],
        },
        height=TABLE_HEIGHT if len(games) > TABLE_ROWS else "content",
        hide_index=True,
        on_select=choose,
        selection_mode="single-cell",
        key=key,
    )
    hours = sum(info.tracked_seconds for info in games) / 3600
    st.caption(
        f"{sum(info.possessions for info in games):,} possessions in {hours:,.1f} hours of tracked play."
    )


def play_by_play_upload(info: GameInfo) -> None:
    with st.popover("Replace play-by-play" if info.has_play_by_play else "Add play-by-play"):
        upload = st.file_uploader(
            "PlayByPlayV2 or V3 of this game, as CSV or JSON", key=fresh(f"log_{info.game_id}")
        )
    if upload:
        from qball.library.importer import add_play_by_play, log_for

        try:
            with getting.on_disk([upload]) as (path,), st.spinner("Labelling"):
                outcome = add_play_by_play(library, info.game_id, log_for(path, info.game_id))
        except QBallError as error:
            outcome = Outcome("refused", str(error))
        finish([outcome])


def report(info: GameInfo) -> None:
    st.write(summary(info))
    st.html(REPORT_STYLE)
    for column, (heading, lines) in zip(
        st.columns(2, gap="medium"), quality_report(info).items(), strict=True
    ):
        rows = "".join(
            f"<dt>{html.escape(name)}</dt><dd>{html.escape(value)}</dd>" for name, value in lines.items()
        )
        column.html(f'<section class="quality-report"><h5>{heading}</h5><dl>{rows}</dl></section>')


def public_tab(games: list[GameInfo]) -> None:
    catalogue = list(public_games().values())
    names = {team.abbreviation: team.name for team in sorted(TEAMS.values(), key=lambda team: team.name)}
    first, last = (datetime.date.fromisoformat(pick(game.date for game in catalogue)) for pick in (min, max))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        team = st.selectbox("Team", names, None, names.__getitem__, placeholder="Every team", width=260)
        start = st.date_input("From", first, first, last, format="YYYY-MM-DD", width=140)
        end = st.date_input("To", last, first, last, format="YYYY-MM-DD", width=140)
        buttons = st.container(horizontal=True, horizontal_alignment="right")
    progress = st.container()
    shown = select(catalogue, team, str(start or first), str(end or last))
    if not shown:
        st.info("No public game fits: widen the dates, or clear the team.")
        return
    ticked = public_table(shown, games, names, key=fresh(f"public_{team}_{start}_{end}"))
    st.caption(CREDIT)
    if shell.can_change_library():
        some = buttons.button(
            f"Download {len(ticked)} ticked" if ticked else "Tick games to download",
            type="primary",
            icon=":material/download:",
            disabled=not ticked,
        )
        every = buttons.button(f"Download all {len(shown)} (about {MEGABYTES_A_GAME * len(shown):,} MB)")
        if some or every:
            with progress:
                outcomes = getting.fetch([game.game_id for game in (ticked if some else shown)])
            finish(outcomes)


def public_table(
    shown: list[PublicGame], games: list[GameInfo], names: dict[str, str], key: str
) -> list[PublicGame]:
    """Returns the games that are ticked."""
    held = {info.game_id: f"{minutes(info.tracked_seconds)} at {rate(info)}" for info in games}
    table = st.dataframe(
        {
            "Date": [game.date for game in shown],
            "Visitors": [names.get(game.away, game.away) for game in shown],
            "Home": [names.get(game.home, game.home) for game in shown],
            "Id": [game.game_id for game in shown],
            "In your library": [held.get(game.game_id, "") for game in shown],
        },
        height=TABLE_HEIGHT if len(shown) > TABLE_ROWS else "content",
        hide_index=True,
        on_select="rerun",
        selection_mode="multi-row",
        key=key,
    )
    return [shown[row] for row in table["selection"]["rows"]]


def upload_tab() -> None:
    uploads = st.file_uploader("Drop one file or many", accept_multiple_files=True, key=fresh("uploads"))
    if uploads:
        finish(getting.import_uploads(uploads))
    st.markdown(
        """
| You have | It can be |
|---|---|
| **Tracking** | A raw SportVU game or single event (JSON), or the flat CSV, with positions in feet |
| **Play-by-play** | PlayByPlayV2 or V3, as CSV or JSON. It finds its game by id, now or later |
| **Players** | A CSV with `PLAYER_ID`, `PLAYER_NAME`, `PLAYER_HEIGHT`, `PLAYER_WEIGHT` and `POSITION` |
"""
    )
    st.caption(
        "Any of them can be packed as .7z, .zip, .gz or .xz. Importing twice changes nothing, and a game is "
        "never replaced by a poorer copy. For a whole folder, `qball import FOLDER` is quicker."
    )


stored_games = library.games()
if removed := state.pop("games_removed", None):
    st.toast(f"Removed {shell.plain(removed)}.")
with st.container():
    getting.show(state.pop("games_outcomes", []))
    if not shell.can_change_library():
        st.caption(READ_ONLY)
own, public, *uploading = st.tabs(["Your library", "Public games", *["Upload"] * shell.can_change_library()])
with own:
    library_tab(stored_games)
with public:
    public_tab(stored_games)
for tab in uploading:
    with tab:
        upload_tab()
