"""Play it out: the scene's simulated runs, for whichever option the viewer asks about."""

from dashboard.people import everyone
from dashboard.replay.panels import dialogs
from dashboard.runs.viewer import show_runs
from dashboard.what_if.state import WhatIf
from qball.analysis.runs import possible
from qball.edited_scene import EditedScene


def show(what_if: WhatIf) -> None:
    def explore(frame: EditedScene) -> None:
        what_if.open(frame)
        what_if.page.set(view="why")

    choice = possible(what_if.scene, what_if.state.played)
    if choice != what_if.state.played:
        what_if.page.set(played=choice)
    show_runs(
        what_if.scene,
        choice,
        key="what_if_runs",
        on_choice=lambda chosen: what_if.page.set(played=chosen),
        on_frame=explore,
        players=everyone(),
        title=what_if.opened.title,
    )
    dialogs.show()
