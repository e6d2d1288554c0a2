"""A playlist's entry keeps its points, drawings and decision."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import qball
from qball.analysis.film.entries import Edit, edited, entry_on, entry_title, rows_of
from qball.analysis.film.instants import instant_at, row_at, seconds_at
from qball.analysis.film.lengths import END_SECONDS, PAUSE_SECONDS, least_seconds
from qball.analysis.replay import clip_of
from qball.edited_scene import RunChoice
from qball.errors import InputError, LibraryError
from qball.library.bookmarks import Bookmark
from qball.library.markup import MAX_SHAPES, Arrow, Circle, Instant, Markup, SavedDecision, Spotlight
from qball.library.saved import SavedWork
from qball.library.store import Library
from qball.library.video_marks import VideoMark, VideoMarks
from tests import files
from tests.film.games import imported
from tests.season.test_saved_work import SAMPLE

SHAPES = (Arrow((20.0, 10.0), (8.0, 22.0)), Circle((25.0, 25.0), 4.0))


@pytest.fixture
def work():
    return SavedWork(Library().folder)


def added(work, play):
    return work.items(work.add("Film", [play]).playlist_id)[-1].item_id


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0.04, 0.04, 0.0, -0.3, 2.0]), min_size=1, max_size=30))
def test_every_frame_has_an_instant_that_leads_back_to_it_however_the_clock_stands_or_is_set_back(falls):
    clock, seconds = 300 - np.cumsum([0, *falls]), 0.04 * np.arange(len(falls) + 1)
    rows = list(range(len(clock)))
    assert [row_at(clock, seconds, instant_at(clock, seconds, row)) for row in rows] == rows


def test_an_instant_after_the_whistle_is_the_same_moment_in_a_coarser_copy():
    seconds = 0.04 * np.arange(131)
    clock = 300 - np.minimum(seconds, 3.0)
    for row in (20, 74, 75, 110):
        found = seconds_at(clock[::13], seconds[::13], instant_at(clock, seconds, row))
        assert found == pytest.approx(seconds[row], abs=0.01)


def test_points_and_drawings_hold_when_the_game_is_imported_again_at_another_frame_rate(work):
    game, plays = imported(Library().folder)
    fine = clip_of(game, plays, 1)
    shapes, rows = (*SHAPES, Spotlight(int(fine.player_ids[0, 2]))), {"first": 30, "pause": 70, "last": 120}
    item_id = added(work, Bookmark.of(game.game_id, plays.possessions, 1))
    work.change_markup(item_id, lambda markup: edited(markup, fine, Edit(rows, shapes)))
    item = work.item(item_id)
    entry = entry_on(fine, item)
    assert (entry.first, entry.pause, entry.last, entry.shapes) == (*rows.values(), shapes)

    game, plays = imported(Library().folder, files.flat_csv, 0.52)
    coarse = clip_of(game, plays, item.content.find(plays.possessions))
    entry = entry_on(coarse, item)
    assert len(coarse.frames) < 30
    found = coarse.game_clock[[entry.first, entry.pause, entry.last]]
    assert found == pytest.approx(fine.game_clock[list(rows.values())], abs=0.27)
    assert shapes[2].player_id in coarse.player_ids[entry.pause]


def test_a_saved_decision_keeps_its_player_clock_and_cost(work):
    game, plays = Library().load("demo")
    clip = clip_of(game, plays, 0)
    clock, player_id = round(float(clip.game_clock[50]), 2), int(clip.handler_ids[50])
    decision = SavedDecision(player_id, "Nenê", clock, "Nenê passes to Ezeli", -0.31, "Curry was open: 1.21")
    item_id = added(work, Bookmark.of("demo", plays.possessions, 0).of_decision(decision))
    entry = entry_on(clip, work.item(item_id))
    assert entry.title.endswith(", Nenê passes to Ezeli (−0.31)")
    assert (entry.pause, entry.shapes, entry.detail) == (50, (Spotlight(player_id),), decision.why)
    (row,) = qball.playlists().itertuples()
    assert (row.player, row.decision_game_clock, row.gain, row.drawings) == ("Nenê", clock, -0.31, 1)


def test_a_notebook_marks_up_a_play_by_clocks_and_names(work):
    game, plays = Library().load("demo")
    clip, item_id = clip_of(game, plays, 0), added(work, Bookmark.of("demo", plays.possessions, 0))
    start, pause, player_id = clip.game_clock[10], clip.game_clock[40], int(clip.player_ids[0, 6])
    drawn = {"arrows": [((20, 10), (8, 22))], "circles": [((25, 25), 4)]}
    qball.mark_up("Film", 1, start=start, pause=pause, spotlights=[game.players[player_id].name], **drawn)
    entry = entry_on(clip, work.item(item_id))
    assert (entry.first, entry.pause, entry.shapes) == (10, 40, (*SHAPES, Spotlight(player_id)))
    with pytest.raises(InputError, match="in that order"):
        qball.mark_up("Film", 1, start=pause, end=start)
    with pytest.raises(InputError, match="position 2"):
        qball.mark_up("Film", 2)


def test_two_tabs_keep_each_others_edits_and_a_refused_one_changes_nothing(work):
    game, plays = Library().load("demo")
    clip, item_id = clip_of(game, plays, 0), added(work, Bookmark.of("demo", plays.possessions, 0))

    def change(edit, saved=work):
        saved.change_markup(item_id, lambda markup: edited(markup, clip, edit))

    def refuse():
        raise LibraryError("read-only")

    for edit in (Edit({"pause": 9}, SHAPES[:1]), Edit({"first": 3}, SHAPES[1:]), Edit(removed=SHAPES[:1])):
        change(edit)
    kept = work.item(item_id)
    entry = entry_on(clip, kept)
    assert (entry.first, entry.pause, entry.shapes) == (3, 9, SHAPES[1:])
    with pytest.raises(InputError, match="at most"):
        change(Edit(added=tuple(map(Spotlight, range(MAX_SHAPES)))))
    with pytest.raises(InputError, match="cannot be saved"):
        change(Edit(added=(Circle((900.0, 0.0), 1.0),)))
    with pytest.raises(LibraryError, match="read-only"):
        change(Edit({"pause": None}), SavedWork(Library().folder, refuse))
    assert work.item(item_id) == kept
    work.restore(work.remove(item_id))
    assert work.item(item_id) == kept


def test_saved_work_of_format_1_gains_markup_and_video_marks_and_loses_nothing(work):
    work.path.parent.mkdir()
    shutil.copy(SAMPLE, work.path)
    marks, items = VideoMarks(work.path.parent, "demo"), work.items(work.playlists()[0].playlist_id)
    play = next(item for item in items if isinstance(item.content, Bookmark))
    assert (marks.all(), play.markup) == ((), Markup())
    marks.add(VideoMark(1, 700.0, 12.0))
    assert work.items(work.playlists()[0].playlist_id) == items
    work.change_markup(play.item_id, lambda _: Markup(shapes=SHAPES))
    assert (work.item(play.item_id).markup.shapes, len(marks.all())) == (SHAPES, 1)
    with closing(sqlite3.connect(work.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)


def test_the_stored_sample_of_format_2_has_its_mark(work):
    work.path.parent.mkdir()
    shutil.copy(SAMPLE.with_name("saved-format-2.sqlite3"), work.path)
    assert VideoMarks(work.path.parent, "demo").all() == (VideoMark(1, 715.0, 12.5, 300.0),)


@pytest.mark.parametrize("sample", ["saved-format-2-film", "saved-format-3"])
def test_a_stored_playlist_of_every_kind_of_item_opens_whole_before_and_after_a_change(work, sample):
    work.path.parent.mkdir()
    shutil.copy(SAMPLE.with_stem(sample), work.path)
    stored, (playlist,) = work.path.read_bytes(), work.playlists()
    items = marked, decision, plain, scene, run, drawn = work.items(playlist.playlist_id)
    curry = Spotlight(201939)
    assert (playlist.name, marked.note) == ("Tuesday’s film", "Watch the screen 👀")
    assert marked.markup == Markup(Instant(706.0), Instant(703.0, 0.2), Instant(705.6), (*SHAPES, curry))
    assert (decision.markup, plain.markup) == (Markup(pause=Instant(710.0), shapes=(curry,)), Markup())
    assert entry_title(decision.content) == "Q1 11:50, Curry passes to Green (−0.31)"
    assert (scene.notes, scene.content.edited.shot_clock, scene.content.react) == (
        "Nenê’s man helps",
        5,
        True,
    )
    assert run.content.played == RunChoice("pass:1", "switch", 7, "good")
    assert (drawn.content.drawing.title, drawn.notes) == ("Horns", "Quick hitter")
    assert run.markup == (Markup(0.4, None, 1.2, SHAPES) if sample.endswith("3") else Markup())
    assert work.path.read_bytes() == stored

    work.rename(playlist.playlist_id, "Wednesday")
    assert work.items(playlist.playlist_id) == items
    assert VideoMarks(work.path.parent, "demo").all() == (VideoMark(1, 715.0, 12.5, 300.0),)


def test_a_run_a_drawn_play_and_a_scene_are_marked_up_apart_from_their_other_places_in_playlists(work):
    scene = qball.open_game("demo").possession(0).scene(seconds=4)
    run = scene.play_out("shoot").run("typical")
    run.save("Run")
    scene.save("Scene")
    qball.draw("horns").pass_to("Green").shoot().save("Horns")
    saved = [*work.scenes()[::-1], *work.drawings()]
    playlist = work.add("Film", saved * 2)
    for position in (1, 3):
        qball.mark_up("Film", position, start=0, pause=0.4, end=0.8, spotlights=["Curry"])
    qball.mark_up("Film", 2, arrows=[((20, 10), (8, 22))], circles=[((25, 25), 4)])
    items = work.items(playlist.playlist_id)
    timed = Markup(0.0, 0.8, 0.4, (Spotlight(201939),))
    assert [item.markup for item in items] == [timed, Markup(shapes=SHAPES), timed, *[Markup()] * 3]
    assert rows_of(run.clip, timed) == (0, 20, 10)
    assert edited(Markup(), None, Edit({"first": 0, "last": 20, "pause": 10}, timed.shapes)) == timed
    table = qball.playlists()
    assert (table["pause_seconds"][0], table["drawings"].tolist()) == (0.4, [1, 2, 1, 0, 0, 0])

    for position, points, words in (
        (1, {"pause": 60}, "from 0 to"),
        (1, {"pause": "7:32"}, "give the seconds"),
        (2, {"pause": 1}, "one moment"),
    ):
        with pytest.raises(InputError, match=words):
            qball.mark_up("Film", position, **points)
    work.save_scene(replace(saved[0], title="Renamed"))
    work.restore(work.delete_drawing(saved[2].saved_id))
    assert [item.markup for item in work.items(playlist.playlist_id)] == [item.markup for item in items]


def test_a_playlists_length_is_known_nearly_and_never_overstated_without_opening_its_game(work, monkeypatch):
    game, plays = imported(Library().folder)
    rows = range(len(plays.possessions))
    exact = sum(clip_of(game, plays, row).seconds[-1] + END_SECONDS for row in rows)
    marks = [Bookmark.of(game.game_id, plays.possessions, row) for row in rows]
    items = work.items(work.add("Film", [*marks, replace(marks[0], game_id="0021599999")]).playlist_id)
    monkeypatch.delattr(Library, "load")
    assert 0.9 * exact < least_seconds(Library(), items, 600) <= exact + 0.01
    assert least_seconds(Library(), items, 1) < exact / 2

    start = marks[0].start_clock
    work.change_markup(items[0].item_id, lambda _: Markup(*(Instant(start - gone) for gone in (1, 3, 2))))
    assert least_seconds(Library(), [work.item(items[0].item_id)], 600) == 2 + PAUSE_SECONDS + END_SECONDS
