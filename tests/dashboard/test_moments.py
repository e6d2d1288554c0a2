"""Links to a moment, and the viewer who follows them."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from dashboard import shell
from dashboard.replay.state import Display, Rating, ReplayState
from qball.analysis.find import RESULTS, SHOTS, Filter
from qball.analysis.links import from_query, query_of, to_query
from qball.analysis.replay import clip_of
from qball.analysis.replay.moments import Moment, Position, locate
from qball.league import TEAMS
from qball.library.store import Library
from qball.plays.events import EVENTS
from tests import files


def hundredths(low, high):
    return st.integers(low * 100, high * 100).map(lambda value: value / 100)


def several(items):
    return st.lists(items, max_size=5).map(tuple)


ids = st.integers(1, 2**31 - 1)
moments = st.builds(
    Moment, st.text(), st.integers(1, 8), hundredths(0, 720), st.booleans(), st.integers(0, 99), st.text()
)
filters = st.builds(
    Filter,
    team_id=ids | st.sampled_from(sorted(TEAMS)),
    on_court=several(ids),
    clock=st.tuples(hundredths(0, 720), hundredths(0, 720)),
    results=several(st.sampled_from(RESULTS)),
    shots=several(st.sampled_from(SHOTS)),
    role=st.sampled_from(["", "screener"]),
    actions=several(st.sampled_from(EVENTS)),
    zones=several(st.sampled_from(["rim", "mid_range"])),
    margin=st.tuples(st.integers(-99, 99), st.integers(-99, 99)),
    second_chance=st.none() | st.booleans(),
    recent=st.none() | st.integers(1, 82),
    stretch=st.just(()) | st.tuples(hundredths(0, 4000), hundredths(0, 4000)),
)
states = st.builds(
    ReplayState,
    moments,
    st.builds(Display, st.sampled_from(["points", "q_ball"]), st.booleans()),
    filter=filters,
    rating=st.builds(Rating, st.just("shot_making"), several(ids)),
)
fields = st.sampled_from(["period", "clock", "nth", "moved", "ball", "play"])
values = st.text(max_size=8) | st.sampled_from(
    ["1", "-1", "nan", "1e308", "9" * 40, "1_2_3", "1_nan_2", "700"]
)


def in_demo(moment):
    return locate(*shell.open_game("demo"), moment)


def playing(possession_id):
    game, plays = shell.open_game("demo")
    return Position(game, plays, clip_of(game, plays, possession_id))


@given(states)
def test_a_link_says_exactly_its_state_and_no_default(state):
    assert from_query(ReplayState, to_query(state)) == (state, [])
    assert from_query(Moment, query_of(state.moment.link())) == (state.moment, [])
    assert to_query(ReplayState()) == {}


@given(st.dictionaries(fields, values))
def test_any_link_opens_on_a_frame(query):
    position = in_demo(from_query(Moment, {"game": "demo", "period": "1", **query})[0])
    assert 0 <= position.row < len(position.clip.frames)


def test_every_paused_frame_and_every_start_has_a_link_that_leads_back_to_it():
    for possession_id in range(len(playing(0).plays.possessions)):
        start = playing(possession_id)
        rows = (0, 31, len(start.clip.frames) - 1)
        for position in (start, *(replace(start, row=row, playing=False) for row in rows)):
            again = in_demo(from_query(Moment, to_query(position.moment))[0])
            assert again.clip.possession_id == possession_id
            assert (again.row, again.playing) == (position.row, position.playing)


def test_edits_of_a_ball_in_the_air_go_back_to_the_release_and_the_impossible_ones_are_named():
    start = playing(0)
    release = int(start.clip.releases[0])
    flying = replace(start, row=release + 2, playing=False)
    assert flying.original is None
    defender = start.clip.player_ids[release, 5]
    position = in_demo(replace(flying.moment, moved=f"{defender}_3.5_22.1~2544_9_9", ball=f"{defender}"))
    assert position.row == release
    assert (position.edited.defense[0].x, position.edited.defense[0].y) == (3.5, 22.1)
    assert ["LeBron James" in position.problems[0], "ball" in position.problems[1]] == [True, True]
    assert "edits" in in_demo(replace(position.moment, period=9)).problems[0]


def replay(**query):
    script = "from dashboard import address\nfrom dashboard.replay.state import current_viewer\n"
    app = AppTest.from_string(f"{script}address.read('')\ncurrent_viewer()", default_timeout=60)
    app.query_params.update(query)
    return app.run()


def address_of(page):
    return to_query(page.session_state["address_session"].pages[""].state)


@pytest.fixture
def page():
    return replay()


def say(page, command):
    viewer = page.session_state["replay"]
    view = {"row": 0, "playing": False, "motion": True, "scene": None, "display": {}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dashboard.address._session", lambda: page.session_state["address_session"])
        viewer.receive({**view, "cue": viewer.cue, "command": command})
    page.run()
    return viewer.position.clip.possession_id


def test_a_playlist_plays_in_its_own_order_and_a_lone_possession_stops(page):
    assert say(page, "ended") == 0
    page.session_state["replay"].open_list([playing(index).moment for index in (5, 2, 9)], 0)
    assert [say(page, command) for command in ("ended", "next", "ended", "previous")] == [2, 9, 9, 2]


@pytest.mark.parametrize(
    ("changed", "played"),
    [((5, 9, 3), [9, 3]), ((5, 3, 2, 9), [3, 2]), ((9, 3), [9, 3]), ((2, 5, 3), [3, 3])],
)
def test_a_playlist_that_changes_while_it_plays_goes_on_as_it_now_is(page, changed, played):
    viewer = page.session_state["replay"]
    viewer.open_list([playing(index).moment for index in (5, 2, 9, 3)], 0)
    viewer.reread = lambda: [playing(index).moment for index in changed]
    assert [say(page, "ended"), say(page, "ended")] == played


def test_the_demo_gives_way_to_a_real_game_and_returns_when_that_is_removed(page):
    viewer = page.session_state["replay"]
    assert (viewer.position.game.game_id, address_of(page)) == ("demo", {})
    Library().update(files.GAME_ID, lambda _: files.sample_game())
    page.run()
    assert viewer.position.game.game_id == files.GAME_ID
    Library().remove(files.GAME_ID)
    page.run()
    assert viewer.position.game.game_id == "demo"
    assert "not in this library" in viewer.problem


def test_an_old_address_that_comes_back_with_a_click_is_no_link(page):
    say(page, "next")
    earlier = address_of(page)
    say(page, "next")
    page.query_params = earlier
    assert page.run().session_state["replay"].position.clip.possession_id == 2


def test_a_link_to_a_missing_game_stays_in_the_address_bar():
    page = replay(game=files.GAME_ID)
    say(page, "painted")
    assert "not in this library" in page.session_state["replay"].problem
    assert address_of(page) == {"game": files.GAME_ID}


def test_the_viewer_keeps_his_place_until_the_game_is_imported_again_and_then_his_moment(page):
    Library().update(files.GAME_ID, lambda _: files.sample_game(frame_seconds=0.52))
    viewer = page.run().session_state["replay"]
    say(page, "next")
    coarse = viewer.position
    coarse.row, coarse.playing = 4, False
    page.run()
    assert viewer.position is coarse
    Library().update(files.GAME_ID, lambda _: files.sample_game())
    page.run()
    assert viewer.position.row > 40
    assert viewer.position.moment.clock == pytest.approx(coarse.moment.clock, abs=0.02)
