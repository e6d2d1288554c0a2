"""Scout, for a game."""

from streamlit.delta_generator import DeltaGenerator

from dashboard import address, shell
from dashboard.scout import report
from dashboard.scout.state import ScoutState
from qball.analysis.scouting.document import Document


def show(page: address.Page[ScoutState], controls: DeltaGenerator) -> None:
    titles = shell.game_titles()
    game_id = controls.selectbox(
        "Game", label_visibility="collapsed", width=280, **page.widget("game_id", titles)
    )
    report.show(Document(titles[game_id], "", [], []), controls)
