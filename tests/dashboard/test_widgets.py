"""A widget's state changes only by the viewer's choice, however late the browser's reports are."""

from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.testing.v1 import AppTest

from qball.paths import APP_ROOT


def what_if():
    return AppTest.from_file(str(APP_ROOT / "dashboard" / "what_if" / "page.py"), default_timeout=120).run()


def box(app, label):
    return next(each for each in app.selectbox if each.label == label)


def test_a_value_is_sent_until_the_browser_reports_it():
    app = what_if()
    app._run(WidgetStates())  # a click made before the first run's widgets were shown
    assert box(app, "Swap him for").proto.set_value
    assert not box(app.run(), "Swap him for").proto.set_value  # which would undo a choice that is on its way


def test_a_late_report_of_replaced_widgets_changes_nothing():
    app = what_if()
    late = app._tree.get_widget_states()
    app.session_state["what_if"].page.set(player=8)  # as a click on the court does
    defender = box(app.run(), "Swap him for").value
    app._run(late)
    assert not app.exception
    assert (box(app, "Player").value, box(app, "Swap him for").value) == (8, defender)
