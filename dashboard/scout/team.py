"""Scout, for a team."""

from streamlit.delta_generator import DeltaGenerator

from dashboard import address
from dashboard.scout import report
from dashboard.scout.state import ScoutState
from qball import league
from qball.analysis.scouting.document import Document


def show(page: address.Page[ScoutState], controls: DeltaGenerator) -> None:
    names = {team.abbreviation: team.name for team in league.TEAMS.values()}
    team = controls.selectbox("Team", label_visibility="collapsed", width=280, **page.widget("team", names))
    report.show(Document(names[team], "", [], []), controls)
