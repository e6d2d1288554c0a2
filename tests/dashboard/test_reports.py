"""A component's reports are each handled once, in order."""

import threading

import pytest

from dashboard.components.mounting import Inbox


def test_reports_that_are_sent_again_or_were_meant_for_the_server_before_a_restart_are_not_repeated():
    inbox, received = Inbox(), []
    inbox.deliver(None, received.append)  # as the viewer leaves the page
    inbox.deliver({"inbox": Inbox().id, "reports": [(7, "remove")]}, received.append)
    for reports in ([(1, "next")], [(1, "next"), (2, "next"), (3, "pause")], [(3, "pause")]):
        inbox.deliver({"inbox": inbox.id, "reports": reports}, received.append)
    assert received == ["next", "next", "pause"]


@pytest.mark.parametrize(("stop", "is_repeated"), [(ValueError, False), (KeyboardInterrupt, True)])
def test_a_report_whose_run_is_stopped_is_kept_and_one_that_fails_is_not(stop, is_repeated):
    def stopped(_):
        raise stop

    inbox = Inbox()
    sent = {"inbox": inbox.id, "reports": [(1, "next")]}
    with pytest.raises(stop):
        inbox.deliver(sent, stopped)
    assert inbox.deliver(sent, lambda _: None) == is_repeated


def test_a_form_that_is_sent_again_while_it_is_being_stored_is_stored_once():
    inbox, stored = Inbox(), []
    sent = {"inbox": inbox.id, "reports": [(1, "add")]}
    repeat = threading.Thread(target=inbox.deliver, args=(sent, stored.append))

    def store_slowly(submission):
        repeat.start()
        repeat.join(0.1)
        stored.append(submission)

    inbox.deliver(sent, store_slowly)
    repeat.join()
    assert stored == ["add"]


def test_a_run_learns_once_that_the_run_before_it_handled_a_report_behind_its_back():
    inbox = Inbox()
    inbox.deliver({"inbox": inbox.id, "reports": [(1, "open")]}, str)
    assert not inbox.was_overtaken()

    sent = {"inbox": inbox.id, "reports": [(2, "open")]}
    earlier_run = threading.Thread(target=inbox.deliver, args=(sent, str))
    earlier_run.start()
    earlier_run.join()
    assert not inbox.deliver(sent, str)
    assert [inbox.was_overtaken(), inbox.was_overtaken()] == [True, False]
