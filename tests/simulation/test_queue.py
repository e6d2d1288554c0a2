"""One viewer's simulation cannot stall another's, and nor can his dragging."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from dashboard import live
from dashboard.runs.queue import in_turn

PATIENCE_SECONDS = 60


def test_a_short_simulation_ends_while_an_endless_one_goes_on_and_they_never_overlap():
    started, stop, working = threading.Event(), threading.Event(), threading.Lock()

    def step(pause):
        assert working.acquire(blocking=False)
        time.sleep(0.001)
        working.release()
        pause()

    def endless(pause):
        while not stop.is_set():
            started.set()
            step(pause)

    with ThreadPoolExecutor(2) as pool:
        long = pool.submit(in_turn, endless)
        try:
            assert started.wait(PATIENCE_SECONDS)
            short = pool.submit(in_turn, lambda pause: len([step(pause) for _ in range(20)]))
            assert short.result(PATIENCE_SECONDS) == 20 and not long.done()
        finally:
            stop.set()
    long.result()


def test_a_failed_simulation_gives_up_its_turn():
    with pytest.raises(ZeroDivisionError):
        in_turn(lambda pause: 1 / 0)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(in_turn, lambda pause: "done").result(PATIENCE_SECONDS) == "done"


def test_a_drag_comes_first_but_an_endless_one_only_slows_a_simulation(monkeypatch):
    monkeypatch.setattr(live._scoring_thread, "last_request", time.monotonic() + 3600)
    asked = time.monotonic()
    assert in_turn(lambda pause: time.monotonic()) - asked >= live.QUIET_SECONDS
