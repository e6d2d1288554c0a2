"""Marks place a game on a video, and Sportscode XML is timed by them."""

import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from typer.testing import CliRunner

import qball
from qball.analysis.film.entries import Edit, edited
from qball.analysis.film.sportscode import LEAD_SECONDS
from qball.analysis.film.sync import Trust, has_wall_clock, mark_at, sync
from qball.analysis.replay import clip_of
from qball.cli import cli
from qball.errors import InputError
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.library.store import Library
from qball.library.video_marks import VideoMark, VideoMarks
from tests import files
from tests.film.games import STOPPAGE, imported

LEAD_IN = 31.5  # seconds of video before the game


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("film") / "library"


@pytest.fixture(scope="module")
def raw(folder):
    return imported(folder)


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    return imported(tmp_path_factory.mktemp("flat") / "library", files.flat_csv, 0.52)[0]


@pytest.fixture
def library(raw, folder):
    shutil.copytree(folder, Library().folder)
    return Library()


def marks_in(game, video, stretches):
    frames = np.searchsorted(game.tracking.stretch, stretches) + 40
    return [mark_at(game, frame, video[frame]) for frame in frames]


def by_stretch(game, synced):
    stretch = game.tracking.stretch
    return [set(synced.trust[stretch == each]) for each in np.unique(stretch)]


def test_with_a_wall_clock_one_mark_places_a_period_and_a_second_confirms_it(raw):
    game, video = raw[0], raw[0].tracking.time + LEAD_IN
    one, two = (sync(game, marks_in(game, video, stretches)) for stretches in ([1], [0, 2]))
    assert one.placed == pytest.approx(video, abs=0.002)
    assert by_stretch(game, one) == [{Trust.ASSUMED}, {Trust.SURE}, {Trust.ASSUMED}, {Trust.ASSUMED}]
    assert by_stretch(game, two) == [{Trust.SURE}] * 3 + [{Trust.ASSUMED}]


def test_a_mark_after_a_cut_rules_from_there_and_play_before_it_is_flagged(raw):
    game = raw[0]
    video = game.tracking.time + LEAD_IN - 15 * (game.tracking.stretch >= 2)
    synced = sync(game, marks_in(game, video, [0, 2]))
    assert synced.placed == pytest.approx(video, abs=0.002)
    assert by_stretch(game, synced)[:3] == [{Trust.SURE}, {Trust.CUT}, {Trust.SURE}]
    assert re.match(
        r"The video is cut between Q1 \S+ and Q1", synced.advice(Trust.CUT, 1, synced.frames[1] - 1)
    )


def test_a_cut_in_live_play_is_flagged_too(raw):
    tracking = raw[0].tracking
    unbroken = replace(tracking, stretch=np.minimum(tracking.stretch // 3, 1))
    game, frames = replace(raw[0], tracking=unbroken), np.searchsorted(tracking.stretch, [0, 1, 2]) + 40
    synced = sync(game, [mark_at(game, frames[0], 5.0), mark_at(game, frames[2], 50.0)])
    assert synced.trust[frames].tolist() == [Trust.SURE, Trust.CUT, Trust.SURE]


def test_two_marks_place_a_video_with_every_stoppage_cut_out(raw):
    game = raw[0]
    video = game.tracking.time + LEAD_IN - STOPPAGE * game.tracking.stretch
    synced = sync(game, marks_in(game, video, [0, 3]))
    assert synced.placed == pytest.approx(video, abs=0.02)
    assert set(synced.trust) == {Trust.SURE}


def test_without_a_wall_clock_a_mark_holds_only_until_play_stops(raw, flat):
    """The marks are made on one copy of the game, and read on another."""
    game, video = raw[0], raw[0].tracking.time + LEAD_IN
    assert (has_wall_clock(game), has_wall_clock(flat)) == (True, False)
    synced = sync(flat, marks_in(game, video, [0, 2]))
    assert by_stretch(flat, synced) == [{Trust.SURE}, {Trust.NEEDS_MARK}] * 2
    truth = np.interp(-flat.tracking.game_clock, -game.tracking.game_clock, video)
    assert np.nanmax(abs(synced.placed - truth)) < 0.05
    assert "needs its own mark" in synced.advice(Trust.NEEDS_MARK, 1, len(flat.tracking) - 1)


def test_a_mark_on_a_stopped_clock_moves_to_where_it_runs_or_is_refused(raw):
    tracking = raw[0].tracking
    clock = tracking.game_clock.copy()
    clock[20:140] = clock[20]
    game = replace(
        raw[0],
        tracking=replace(
            tracking, game_clock=clock, stretch=tracking.stretch + (np.arange(len(clock)) >= 140)
        ),
    )
    assert sync(game, [mark_at(game, 30, 50.0)]).seconds[30] == pytest.approx(50, abs=0.002)
    with pytest.raises(InputError, match="clock is stopped"):
        mark_at(game, 130, 50.0)


def test_what_is_not_in_the_video_or_the_tracking_is_not_placed(raw):
    game, lost = raw[0], VideoMark(3, 100.0, 20.0)
    synced = sync(game, [mark_at(game, int(np.searchsorted(game.tracking.stretch, 1)), 1.0, 25.0), lost])
    assert by_stretch(game, synced) == [{Trust.OUTSIDE}, {Trust.SURE}, {Trust.OUTSIDE}, {Trust.OUTSIDE}]
    assert synced.lost == (lost,)


def test_a_second_try_replaces_a_mark_and_another_video_is_refused(library):
    marks = VideoMarks(library.folder, files.GAME_ID)
    marks.add(VideoMark(1, 700.0, 10.0, 600.0))
    marks.add(VideoMark(1, 699.0, 12.0, 600.2), within=3)
    with pytest.raises(InputError, match="another length"):
        marks.add(VideoMark(2, 700.0, 10.0, 90.0))
    assert qball.video_marks(files.GAME_ID).to_numpy().tolist() == [[1, 699, 12]]
    for wrong in ((1, "11:39", -1), (1, "11:39", "0:12"), (4, "11:39", 5)):
        with pytest.raises(InputError):
            qball.mark_video(files.GAME_ID, *wrong)
    qball.mark_video(files.GAME_ID, 1, "11:39", None)
    assert marks.all() == ()


def read(text):
    root = ElementTree.fromstring(text)
    assert [root.tag, *(child.tag for child in root)] == ["file", "ALL_INSTANCES", "ROWS"]
    return root, [
        {name: each.findtext(name) for name in ("ID", "start", "end", "code")}
        | {label.findtext("group"): label.findtext("text") for label in each.iter("label")}
        for each in root.iter("instance")
    ]


def mark(game, frame):
    seconds = game.tracking.time[frame] + LEAD_IN
    qball.mark_video(game.game_id, 1, float(game.tracking.game_clock[frame]), seconds)


def test_a_games_events_are_timed_on_the_video_from_python_and_the_command(raw, library, tmp_path):
    (game, plays), out = raw, tmp_path / "events.xml"
    with pytest.raises(InputError, match="no marks"):
        qball.sportscode(game.game_id, out)
    assert not out.exists()
    mark(game, 40)
    with pytest.warns(UserWarning, match="only if the video is not cut"):
        text = qball.sportscode(game.game_id)
    root, instances = read(text)
    starts = game.tracking.time[plays.events["start_frame"]] + LEAD_IN - LEAD_SECONDS
    assert [float(each["start"]) for each in instances] == pytest.approx(starts, abs=0.02)
    screen = plays.events.query("event == 'ball_screen'").iloc[0]
    found = next(each for each in instances if each["code"].endswith(" Ball screen"))
    assert (found["Screener"], found["Coverage"].lower()) == (
        game.players[screen.other_player_id].name,
        screen.coverage,
    )
    assert {row.findtext("code") for row in root.iter("row")} == {each["code"] for each in instances}
    assert 255 < max(int(row.findtext(part)) for row in root.iter("row") for part in "RGB") < 2**16
    assert CliRunner().invoke(cli, ["sportscode", game.game_id, "--out", str(out)]).exit_code == 0
    assert out.read_text() == text


def test_a_playlist_keeps_its_points_and_its_text_stays_text(raw, library):
    (game, plays), work = raw, SavedWork(library.folder)
    name, note = "<b>Nenê & “co”</b>", "]]></text>\x07 Šarić\n🏀"
    playlist = work.add(name, [Bookmark.of(game.game_id, plays.possessions, 2)], note)
    clip = clip_of(game, plays, 2)
    edit = Edit({"first": 25, "last": 100})
    work.change_markup(work.items(playlist.playlist_id)[0].item_id, lambda was: edited(was, clip, edit))
    mark(game, clip.frames[60])
    (found,) = read(qball.sportscode(playlist=name))[1]
    assert (found["code"], found["Note"]) == (name, "]]></text>  Šarić 🏀")
    times = game.tracking.time[clip.frames[[25, 100]]] + LEAD_IN
    assert [float(found["start"]), float(found["end"])] == pytest.approx(times, abs=0.02)

    work.add(name, [Bookmark.of("demo", library.load("demo")[1].possessions, 0)])
    with pytest.raises(InputError, match="name one game"):
        qball.sportscode(playlist=name)
    with pytest.warns(UserWarning, match="1 item of the playlist left out"):
        assert len(read(qball.sportscode(game.game_id, playlist=name))[1]) == 1


def test_what_the_marks_cannot_place_is_left_out_and_counted():
    game, plays = imported(Library().folder, files.flat_csv, 0.52)
    mark(game, 4)
    placed = (game.tracking.stretch[plays.events["frame"]] == 0).sum()
    with pytest.warns(UserWarning, match=f"{len(plays.events) - placed} clips left out"):
        assert len(read(qball.sportscode(game.game_id))[1]) == placed > 0
