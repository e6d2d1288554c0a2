"""The dashboard's pages, and the app that serves them: `qball app`, or `streamlit run dashboard/main.py`."""

from pathlib import Path

import streamlit as st

from dashboard import address, server, shell
from dashboard.games import imports
from dashboard.jobs import scoring, tray
from qball.errors import QBallError
from qball.paths import ASSETS


def main() -> None:
    """One run of the page that the viewer is on."""
    st.set_page_config(page_icon=(ASSETS / "icon.svg").read_text("utf-8"), layout="wide")
    st.logo((ASSETS / "logo.svg").read_text("utf-8"), size="large")
    pages = [
        st.Page("replay/page.py", title="Replay", url_path="replay", default=True),
        st.Page("what_if/page.py", title="What-if", url_path="what-if"),
        st.Page("draw/page.py", title="Draw", url_path="draw"),
        st.Page("scout/page.py", title="Scout", url_path="scout"),
        st.Page("players/page.py", title="Players", url_path="players"),
        st.Page("rankings/page.py", title="Rankings", url_path="rankings"),
        st.Page("games/page.py", title="Games", url_path="games"),
        st.Page("factors/page.py", title="Factors", url_path="factors"),
        st.Page("model/page.py", title="Model", url_path="model"),
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Q-Ball")
    st.html(Path(shell.__file__).with_name("style.css"))
    address.read(page.url_path)
    writer, problems = st.container(key="address_writer"), st.container()
    tray.show()
    imports.open_awaited_game()
    try:
        with scoring.page_run():
            page.run()
    except QBallError as error:
        shell.show_error(error)
    address.write(writer, problems)


if __name__ == "__main__":  # as a plain script, which is how AppTest runs it
    main()
else:
    app = st.App(main, **server.OPTIONS)
