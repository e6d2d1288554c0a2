"""The dialogs that give Sportscode XML, and say what the marks could not place."""

import streamlit as st

from dashboard import shell
from dashboard.replay.panels import dialogs
from qball.analysis.wording import counted, file_stem
from qball.errors import QBallError
from qball.library.bookmarks import Bookmark
from qball.library.saved import Playlist

_ABOUT = "Times are seconds on your own video of the game, by your marks."


@st.dialog("Sportscode XML", on_dismiss=dialogs.close)
def events_dialog(game_id: str) -> None:
    st.caption(f"Every screen, hand-off, drive, cut, post-up, isolation and fast break. {_ABOUT}")
    _offer(game_id, None)


@st.dialog("Sportscode XML", on_dismiss=dialogs.close)
def playlist_dialog(playlist: Playlist) -> None:
    st.caption(f"Each play from its in point to its out point, with its note: a file for each game. {_ABOUT}")
    contents = [item.content for item in shell.saved_work().items(playlist.playlist_id)]
    game_ids = dict.fromkeys(content.game_id for content in contents if isinstance(content, Bookmark))
    for game_id in game_ids:
        _offer(game_id, playlist.name)
    if not game_ids:
        st.info("This playlist holds no play of a game. Scenes and drawn plays are on no video.")


def _offer(game_id: str, playlist: str | None) -> None:
    from qball.api.film import written

    title = shell.game_titles().get(game_id, f"Game {game_id}")
    st.markdown(f"**{shell.plain(title)}**")
    try:
        timeline = written(shell.library(), game_id, playlist, None)
    except QBallError as error:
        st.info(shell.plain(error))
        return
    if cautions := timeline.cautions():
        st.warning("  \n".join(map(shell.plain, cautions)))
    shell.download_button(
        f"Download {counted(len(timeline.placed), 'clip')}",
        timeline.xml(),
        f"{file_stem(playlist or 'events', 'playlist')}-{file_stem(title, game_id)}.xml",
        "application/xml",
        key=f"sportscode_{game_id}",
        type="primary",
    )
