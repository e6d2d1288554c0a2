import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from qball.analysis.playlists import playlist_table
from qball.demo import playbook, scripted_game
from qball.drawing import Drawing, SavedDrawing, Stroke
from qball.edited_scene import EditedScene
from qball.errors import InputError, LibraryError
from qball.library import database
from qball.library.bookmarks import Bookmark
from qball.library.saved import MAX_ITEMS, MAX_NAME, MAX_NOTE, SavedWork
from qball.library.store import Library
from qball.plays.label import label_game
from qball.plays.scenes import scenes_at

SAMPLE = Path(__file__).parent / "samples" / "saved-format-1.sqlite3"


@pytest.fixture
def work(tmp_path):
    return SavedWork(tmp_path / "library")


@pytest.fixture(scope="module")
def marks():
    possessions = Library().table("demo", "possessions")
    return [Bookmark.of("demo", possessions, row) for row in range(len(possessions))]


@pytest.fixture(scope="module")
def scenes():
    game, plays = Library().load("demo")
    batch = scenes_at(game, plays, np.flatnonzero(plays.handler >= 0)[[40, 400]])
    return [batch.scene(0), batch.scene(1)]


def test_a_fragment_that_has_merged_is_found_in_the_possession_that_now_holds_its_time(marks):
    holder, following = marks[:2]
    fragment = Bookmark("demo", 1, holder.start_clock - 2, holder.end_clock, following.team_id, None, "")
    possessions = Library().table("demo", "possessions").copy()
    possessions.loc[1, "start_clock"] = holder.end_clock
    assert fragment.find(possessions) == 0


def test_reading_creates_nothing(work):
    assert work.playlists() == work.scenes() == work.items(1) == []
    assert not work.path.parent.exists()


def test_a_playlist_keeps_its_order_and_notes(work, marks, scenes):
    saved = work.save_scene(EditedScene.of(scenes[0], "Drop coverage", note="Jordan stays home"))
    work.add("Film", marks[:2], "watch the screen")
    playlist = work.add(" Film ", [saved])
    assert work.playlists() == [playlist]
    items = work.items(playlist.playlist_id)
    assert [item.content for item in items] == [*marks[:2], saved]
    assert [item.note for item in items] == ["watch the screen", "watch the screen", ""]
    assert saved.edited == scenes[0]

    work.move(items[2].item_id, -5)
    work.move(items[0].item_id, 1)
    assert [item.content for item in work.items(playlist.playlist_id)] == [saved, marks[1], marks[0]]
    work.delete_scene(saved.saved_id)
    work.remove(items[1].item_id)
    assert [item.content for item in work.items(playlist.playlist_id)] == [marks[0]]


def test_a_scene_never_replaces_another_of_its_name(work, scenes):
    names = [work.save_scene(EditedScene.of(scenes[index], "Horns")).title for index in (0, 1, 0, 1)]
    assert names == ["Horns", "Horns (2)", "Horns", "Horns (2)"]
    assert [saved.edited for saved in work.scenes()] == scenes[::-1]


def test_a_scene_is_updated_in_place_unless_another_tab_changed_it_first(work, scenes):
    read = work.save_scene(EditedScene.of(scenes[0], "Horns", taken="shoot", scripted=True))
    playlist = work.add("Film", [read])
    first = work.save_scene(replace(read, edited=scenes[1]))
    second = work.save_scene(replace(read, note="from the other tab"))
    assert (first.saved_id, first.original, second.title) == (read.saved_id, scenes[0], "Horns (2)")
    assert work.scenes() == [second, first]
    assert work.items(playlist.playlist_id)[0].content == first


def test_tabs_saving_at_once_lose_nothing(work, marks):
    def save(tab):
        for mark in marks[:5]:
            SavedWork(work.path.parent).add("Shared", [mark], f"tab {tab}")

    with ThreadPoolExecutor(6) as tabs:
        list(tabs.map(save, range(6)))
    (playlist,) = work.playlists()
    items = work.items(playlist.playlist_id)
    for tab in range(6):
        assert [item.content for item in items if item.note == f"tab {tab}"] == marks[:5]


def test_two_edits_of_one_note_are_both_kept(work, marks):
    (item,) = work.items(work.add("Film", marks[:1], "first").playlist_id)
    assert work.set_note(item.item_id, "late help", was="first") == "late help"
    assert work.set_note(item.item_id, "good screen", was="first") == "late help\ngood screen"


def test_a_stale_tab_cannot_reach_a_new_item_through_an_old_id(work, marks):
    playlist = work.add("Film", marks[:1])
    (old,) = work.items(playlist.playlist_id)
    work.remove(old.item_id)
    work.add("Film", marks[1:2])
    work.remove(old.item_id)
    with pytest.raises(LibraryError, match="deleted"):
        work.set_note(old.item_id, "late", was="")
    assert len(work.items(playlist.playlist_id)) == 1


@given(name=st.text(min_size=1, max_size=30).filter(str.strip), note=st.text(max_size=60))
def test_any_text_comes_back_as_it_was(tmp_path_factory, marks, name, note):
    work = SavedWork(tmp_path_factory.mktemp("text"))
    playlist = work.add(f"'); DROP TABLE items; --{name}", marks[:1], note)
    assert work.playlists()[0].name == " ".join(f"'); DROP TABLE items; --{name}".split())
    assert work.items(playlist.playlist_id)[0].note == note.strip()


def test_refused_input_changes_nothing(work, marks):
    kept = [work.add("B", marks[:1]), work.add("A", marks[:1])][::-1]
    for refused in (
        lambda: work.add("  ", marks),
        lambda: work.add("x" * (MAX_NAME + 1), marks),
        lambda: work.add("New", marks, "x" * (MAX_NOTE + 1)),
        lambda: work.add("New", marks[:1] * (MAX_ITEMS + 1)),
        lambda: work.rename(kept[0].playlist_id, "B"),
    ):
        with pytest.raises(InputError):
            refused()
    assert work.playlists() == kept


def test_newer_and_damaged_files_are_refused_and_left_alone(work, marks):
    work.add("Film", marks)
    with closing(sqlite3.connect(work.path)) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT + 1}")
    for content, words in ((work.path.read_bytes(), "newer Q-Ball"), (b"not a database" * 99, "damaged")):
        work.path.write_bytes(content)
        for use in (work.playlists, lambda: work.add("Film", marks)):
            with pytest.raises(LibraryError, match=words):
                use()
        assert work.path.read_bytes() == content


def test_the_stored_sample_of_format_1_opens(work):
    work.path.parent.mkdir()
    shutil.copy(SAMPLE, work.path)
    (playlist,) = work.playlists()
    first, second, third = work.items(playlist.playlist_id)
    assert (playlist.name, first.note) == ("Tuesday’s film", "Watch the screen")
    possessions = Library().table("demo", "possessions")
    assert [item.content.find(possessions) for item in (first, second)] == [0, 4]
    assert isinstance(third.content, EditedScene)
    assert (third.content.title, third.content.edited.period) == ("Top of the key", 1)


@pytest.mark.parametrize("logged", [True, False])
def test_a_bookmark_finds_its_play_in_another_copy_of_the_game(marks, logged):
    coarse = label_game(scripted_game(playbook(), frame_seconds=0.52)).possessions
    coarse = coarse.iloc[3:].assign(possession_id=lambda rows: np.arange(len(rows)))
    if not logged:
        coarse = coarse.assign(event_number=coarse["event_number"].where(lambda numbers: numbers < 0))
    assert [mark.find(coarse) for mark in marks] == [None] * 3 + list(range(len(coarse)))


def test_a_copy_is_another_scene_even_when_nothing_has_changed(work, scenes):
    first = work.save_scene(EditedScene.of(scenes[0], "x" * MAX_NAME, note="Horns"))
    copy = work.save_scene(first, copy=True)
    changed = work.save_scene(replace(copy, edited=scenes[1]))
    assert work.scenes() == [changed, first]
    assert (changed.saved_id, changed.title[-5:]) == (copy.saved_id, "x (2)")


def everything(work):
    return work.scenes(), [(each, work.items(each.playlist_id)) for each in work.playlists()]


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from(["delete_scene", "delete_playlist", "remove"]), st.integers(1, 4))))
def test_deletions_undone_in_turn_leave_everything_as_it_was(tmp_path_factory, marks, scenes, deletions):
    work = SavedWork(tmp_path_factory.mktemp("undo"))
    saved = work.save_scene(EditedScene.of(scenes[0], "Horns", note="Jordan stays home"))
    work.add("Film", [marks[0], saved, marks[1]], "late help")
    work.add("Talk", [saved], "good screen")
    before = everything(work)
    for deleted in reversed([getattr(work, name)(row_id) for name, row_id in deletions[:4]]):
        work.restore(deleted)
    assert everything(work) == before


def test_an_undo_replaces_nothing_that_was_saved_since(work, marks):
    deleted = work.delete_playlist(work.add("Film", marks[:2]).playlist_id)
    work.add("Film", marks[:1])
    work.restore(deleted)
    work.restore(deleted)
    assert [(each.name, each.items) for each in work.playlists()] == [("Film", 1), ("Film (2)", 2)]


@pytest.mark.parametrize("lost", [1, 7, 40, 300, 4095, 4096, 5000, -100, -1])
@pytest.mark.parametrize("zeroed", [False, True])
def test_a_file_that_has_lost_its_end_is_named_and_never_written_over(work, marks, lost, zeroed):
    playlist = work.add("Film", marks, "watch the screen")
    whole = work.path.read_bytes()
    content = whole[:-lost].ljust(len(whole) * zeroed, b"\0")
    work.path.write_bytes(content)
    for use in (work.playlists, lambda: work.items(playlist.playlist_id), lambda: work.add("New", marks)):
        with pytest.raises(LibraryError, match=r"saved\.sqlite3 is damaged"):
            use()
    assert work.path.read_bytes() == content


def tables_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return sorted(connection.execute("SELECT name, sql FROM sqlite_master"), key=str)


def test_format_1_is_read_untouched_and_migrated_whole_by_the_first_change(work, scenes, tmp_path):
    work.path.parent.mkdir()
    shutil.copy(SAMPLE, work.path)
    with closing(sqlite3.connect(work.path)) as connection, connection:  # as if later items had been removed
        connection.execute("UPDATE sqlite_sequence SET seq = 40 WHERE name = 'items'")
    stored, (playlist,) = work.path.read_bytes(), work.playlists()
    before = work.items(playlist.playlist_id), work.scenes()
    assert work.drawings() == []
    with pytest.raises(LibraryError, match="not in this library"):
        work.rename(999, "A change that fails")
    assert work.path.read_bytes() == stored

    drawn = work.save_drawing(SavedDrawing(Drawing(scene=scenes[0])))
    work.add(playlist.name, [drawn])
    *old, new = work.items(playlist.playlist_id)
    assert (old, work.scenes()) == before
    assert (new.item_id, new.content) == (41, drawn)
    fresh = SavedWork(tmp_path / "fresh")
    fresh.save_drawing(drawn)
    assert tables_of(work.path) == tables_of(fresh.path)


def test_a_drawn_play_is_changed_in_its_playlists_and_its_deletion_can_be_undone(work, scenes):
    first = work.save_drawing(SavedDrawing(Drawing(scene=scenes[0], title="Hammer"), "Watch the corner"))
    playlist = work.add("Sets", [first])
    edited = replace(first, drawing=replace(first.drawing, steps=[[Stroke("run", 1, [(4, 2)])]], shot=True))
    second = work.save_drawing(edited)
    assert [item.content for item in work.items(playlist.playlist_id)] == work.drawings() == [second]
    assert (second.drawing, second.note) == (edited.drawing, "Watch the corner")
    assert playlist_table(Library(), work.items(playlist.playlist_id))["kind"].tolist() == ["drawn play"]
    assert work.save_drawing(first).drawing.title == "Hammer (2)"  # from a tab that has not seen the change

    deleted = work.delete_drawing(second.saved_id)
    assert work.items(playlist.playlist_id) == []
    work.restore(deleted)
    assert [item.content for item in work.items(playlist.playlist_id)] == [second]


def test_the_stored_sample_of_format_2_opens(work):
    work.path.parent.mkdir()
    shutil.copy(SAMPLE.with_name("saved-format-2.sqlite3"), work.path)
    (item,) = work.items(work.playlists()[0].playlist_id)
    drawing = item.content.drawing
    assert (drawing.title, item.content.note, drawing.shot) == ("Hammer", "Watch the corner", True)
    assert [stroke.kind for stroke in drawing.steps[0]] == ["run", "screen", "run", "pass"]
