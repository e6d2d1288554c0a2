"""Public games: the catalogue by team and date, and downloads from it."""

import datetime

import streamlit as st

from dashboard import address, shell
from dashboard.games.changes import fresh_key, reset_after_change, table_height
from dashboard.jobs import changes
from qball.league import TEAMS
from qball.library.quality import minutes, rate
from qball.library.store import GameInfo
from qball.readers.catalogue import CREDIT, PublicGame, public_games, select

_MEGABYTES_A_GAME = 6


def show(games: list[GameInfo]) -> None:
    catalogue = list(public_games().values())
    names = {team.abbreviation: team.name for team in sorted(TEAMS.values(), key=lambda team: team.name)}
    first, last = (datetime.date.fromisoformat(pick(game.date for game in catalogue)) for pick in (min, max))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        page = address.current()
        team = st.selectbox(
            "Team", index=None, placeholder="Every team", width=260, **page.widget("team", names)
        )

        def pick_date(label: str, field: str, default: datetime.date) -> datetime.date:
            date = page.widget(field, value=min(max(getattr(page.state, field) or default, first), last))
            return st.date_input(
                label, min_value=first, max_value=last, format="YYYY-MM-DD", width=140, **date
            )

        start, end = pick_date("From", "start", first), pick_date("To", "end", last)
        buttons = st.container(horizontal=True, horizontal_alignment="right", key="games_downloads")
    shown = select(catalogue, team, str(start or first), str(end or last))
    if not shown:
        st.info("No public game fits: widen the dates, or clear the team.")
        return
    ticked = _table(shown, games, names, key=fresh_key(f"public_{team}_{start}_{end}"))
    st.caption(CREDIT)
    if shell.can_change_library():
        buttons.button(
            f"Download {len(ticked)} ticked" if ticked else "Tick games to download",
            key="games_download_ticked",
            on_click=_download,
            args=(ticked,),
            type="primary",
            icon=":material/download:",
            disabled=not ticked,
        )
        megabytes = _MEGABYTES_A_GAME * len(shown)
        size = f"{megabytes} MB" if megabytes < 1000 else f"{megabytes / 1000:.1f} GB"
        buttons.button(f"Download all {len(shown)} (about {size})", on_click=_download, args=(shown,))


def _download(games: list[PublicGame]) -> None:
    changes.download(games)
    reset_after_change()


def _table(
    shown: list[PublicGame], games: list[GameInfo], names: dict[str, str], key: str
) -> list[PublicGame]:
    """Returns the games that are ticked."""
    held = {info.game_id: f"{minutes(info.tracked_seconds)} at {rate(info)}" for info in games}
    may_tick = shell.can_change_library()
    table = st.dataframe(
        {
            "Date": [game.date for game in shown],
            "Visitors": [names.get(game.away, game.away) for game in shown],
            "Home": [names.get(game.home, game.home) for game in shown],
            "Id": [game.game_id for game in shown],
            "In your library": [held.get(game.game_id, "") for game in shown],
        },
        height=table_height(len(shown)),
        hide_index=True,
        on_select="rerun" if may_tick else "ignore",
        selection_mode="multi-row",
        key=key,
    )
    return [shown[row] for row in table["selection"]["rows"]] if isinstance(table, dict) else []
