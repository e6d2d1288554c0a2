from concurrent.futures import ThreadPoolExecutor, wait

from streamlit.runtime.scriptrunner import script_runner
from streamlit.runtime.state import SessionState

from dashboard import session_lock


def test_a_run_waits_for_the_same_viewer_s_last_one_and_for_no_other(monkeypatch):
    monkeypatch.setattr(script_runner, "SafeSessionState", script_runner.SafeSessionState)
    session_lock.install()
    his, hers = SessionState(), SessionState()
    ending, starting, other = (
        script_runner.SafeSessionState(each, lambda: None) for each in (his, his, hers)
    )
    with ThreadPoolExecutor(2) as threads:
        with ending.query_params():  # which holds the lock
            waiting = threads.submit(starting.__setitem__, "page", "draw")
            threads.submit(other.__setitem__, "page", "scout").result(timeout=30)
            assert not wait([waiting], timeout=0.1).done
        waiting.result(timeout=30)
    assert (his["page"], hers["page"]) == ("draw", "scout")
