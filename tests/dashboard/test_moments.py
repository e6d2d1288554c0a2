"""Links to a moment, and the viewer who follows them."""

from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from dashboard.moments import REQUESTED, Edits, Moment
from dashboard.replay.playhead import Playhead
from qball.errors import QBallError
from qball.library.store import Library
from tests import files


def hundredths(low, high):
    return st.integers(low * 100, high * 100).map(lambda value: value / 100)


ids = st.integers(1, 2**31 - 1)
moves = st.lists(st.tuples(ids, hundredths(-20, 114), hundredths(-20, 70)), max_size=10).map(tuple)
edits = st.builds(Edits, moves, st.none() | ids)
fields = st.sampled_from(["period", "clock", "nth", "moved", "ball", "play"])
values = st.text(max_size=8) | st.sampled_from(
    ["1", "-1", "nan", "1e308", "9" * 40, "1_2_3", "1_nan_2", "700"]
)


@given(
    st.builds(
        Moment,
        st.text(min_size=1),
        st.integers(1, 8),
        hundredths(0, 720),
        st.booleans(),
        st.integers(0, 99),
        edits,
        st.booleans(),
    )
)
def test_a_link_says_exactly_its_moment(moment):
    assert Moment.from_query(dict(parse_qsl(urlsplit(moment.link()).query))) == moment


@given(st.dictionaries(fields, values))
def test_any_link_opens_or_is_refused_in_our_words(query):
    with suppress(QBallError):
        playhead = Playhead.at(Moment.from_query({"game": "demo", "period": "1", **query}))
        assert playhead.frame in playhead.clip.frames


def test_every_paused_frame_and_every_start_has_a_link_that_leads_back_to_it():
    first = Playhead.at(Moment("demo"))
    for possession_id in range(len(first.plays.possessions)):
        playhead = first.of_possession(possession_id)
        again = Playhead.at(playhead.moment)
        assert (again.possession_id, again.row, again.playing) == (possession_id, 0, True)
        for row in (0, 31, len(playhead.clip.frames) - 1):
            playhead.move(row, False, True, None)
            again = Playhead.at(Moment.from_query(playhead.moment.query()))
            assert (again.possession_id, again.row, again.playing) == (possession_id, row, False)


@pytest.fixture
def page():
    return AppTest.from_string(
        "from dashboard.replay.state import current_viewer\ncurrent_viewer()", default_timeout=60
    ).run()


def say(page, command):
    viewer = page.session_state["replay"]
    view = {"at": 0, "row": 0, "playing": False, "motion": True, "scene": None}
    viewer.hear({**view, "cue": viewer.playhead.cue, "command": command})
    page.run()
    return viewer.playhead.possession_id


def test_a_playlist_plays_in_its_own_order_and_a_lone_possession_stops(page):
    assert say(page, "ended") == 0
    first = page.session_state["replay"].playhead
    page.session_state[REQUESTED] = [first.of_possession(index).start for index in (5, 2, 9)]
    page.run()
    assert [say(page, command) for command in ("ended", "next", "ended", "previous")] == [2, 9, 9, 2]


def test_the_demo_gives_way_to_a_real_game_and_returns_when_that_is_removed(page):
    viewer = page.session_state["replay"]
    assert (viewer.playhead.game.game_id, dict(page.query_params)) == ("demo", {})
    Library().update(files.GAME_ID, lambda _: files.sample_game())
    page.run()
    assert viewer.playhead.game.game_id == files.GAME_ID
    Library().remove(files.GAME_ID)
    page.run()
    assert viewer.playhead.game.game_id == "demo"
    assert "not in this library" in viewer.problem


def test_an_address_still_on_its_way_is_no_link_but_the_back_button_is(page, monkeypatch):
    say(page, "next")
    earlier = dict(page.query_params)
    say(page, "next")
    for lag_seconds, possession_id in ((3600, 2), (0, 1)):
        monkeypatch.setattr("dashboard.replay.state.ADDRESS_LAG_SECONDS", lag_seconds)
        page.query_params = dict(earlier)
        assert page.run().session_state["replay"].playhead.possession_id == possession_id


def test_a_link_to_a_missing_game_stays_in_the_address_bar(page):
    page.query_params = {"game": files.GAME_ID}
    page.run()
    say(page, "painted")
    assert "not in this library" in page.session_state["replay"].problem
    assert page.query_params["game"] in (files.GAME_ID, [files.GAME_ID])


def test_the_viewer_keeps_his_place_until_the_game_is_imported_again_and_then_his_moment(page):
    Library().update(files.GAME_ID, lambda _: files.sample_game(frame_seconds=0.52))
    viewer = page.run().session_state["replay"]
    say(page, "next")
    coarse = viewer.playhead
    coarse.move(4, False, True, None)
    page.run()
    assert viewer.playhead is coarse
    Library().update(files.GAME_ID, lambda _: files.sample_game())
    page.run()
    assert viewer.playhead.row > 40
    assert viewer.playhead.moment.clock == pytest.approx(coarse.moment.clock, abs=0.02)
