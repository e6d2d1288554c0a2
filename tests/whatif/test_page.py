"""The page without a browser: what it does when something is missing, damaged or not allowed."""

import re

import pytest
from msgspec.structs import replace
from streamlit.testing.v1 import AppTest

from dashboard import shell
from dashboard.court.still import CourtEdit
from dashboard.what_if.state import State
from qball.analysis.cases import presets, to_link, to_query
from qball.analysis.edits import moved, swapped, with_clocks
from qball.analysis.options import appraise
from qball.analysis.placement import placements
from qball.analysis.replay import clip_of
from qball.analysis.replay.moments import Position
from qball.edited_scene import EditedScene
from qball.library.database import FILE_NAME
from qball.library.saved import SavedWork
from qball.library.store import Library
from qball.paths import APP_ROOT, library_folder
from qball.scene import Scenes


@pytest.fixture
def visit(monkeypatch):
    monkeypatch.setattr(shell, "can_change_library", lambda: True)

    def run(**query):
        page = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120).run()
        page.switch_page("what_if/page.py").query_params.update({"view": "suggestion", **query})
        assert not page.run().exception
        return page

    return run


def what_if(page):
    return page.session_state["what_if"]


def html(page):
    return "".join(each.body for each in page.get("html"))


def press(page, label):
    assert not next(button for button in page.button if button.label == label).click().run().exception


@pytest.mark.parametrize("query", [{"preset": "nope"}, {"saved": "7"}, {"saved": "x"}, {"scene": "1.AAAA"}])
def test_a_link_to_nothing_says_so_and_leaves_a_working_page(visit, query):
    page = visit(**query)
    assert len(page.warning) == 1
    assert what_if(page).opened.title == "Drive and kick"


def test_choices_that_a_link_gets_wrong_are_named_and_fall_back(visit):
    wrong = {"option": "pass:0", "versus": "dunk", "player": "12", "reach": "nan"}
    page = visit(preset="closeout", **wrong)
    assert what_if(page).state == State(preset="closeout", view="suggestion")
    (warning,) = page.warning
    assert all(shell.plain(f"{name}={value}") in warning.value for name, value in wrong.items())


def test_the_factor_model_reaches_the_table_the_map_and_the_explanation(visit, model, closeout):
    full, alone = (model.score(Scenes.of([closeout]), motion) for motion in (True, False))
    assert abs(full.expected_points[0] - alone.expected_points[0]) > 1e-3
    page = visit(preset="closeout", model="factors", view="why", option="scene")
    shown = html(page)
    likely = re.search('data-row="shoot" data-likely="(.*?)"', shown)[1]
    assert float(likely) == pytest.approx(alone.probability[0, 0])
    assert f"The scene is worth {alone.expected_points[0]:.2f} points here" in shown
    own = placements(model, closeout, 5, motion=False).own["expected_points"]
    assert own[2] == pytest.approx(alone.expected_points[0], abs=1e-5)


def test_moving_him_to_the_best_spot_turns_react_on_and_gives_what_the_map_promised(visit, model):
    scene = presets()["drive-and-kick"].original
    x, _, promised = placements(model, scene, scene.handler).best()
    page = visit(preset="drive-and-kick", view="stand")
    press(page, "Move him there")
    shown = what_if(page).scene
    assert (what_if(page).state.react, shown.offense[scene.handler].x) == (True, pytest.approx(x, abs=0.01))
    assert model.score(Scenes.of([shown])).expected_points[0] == pytest.approx(promised, abs=1e-3)
    page.number_input[0].set_value(4.0).run()  # a later edit is made to the drags, not to their answer
    assert what_if(page).opened.edited.defense == scene.defense


def test_a_drag_keeps_a_swap_and_a_clock_that_the_court_had_not_seen_and_an_undo_does_not(closeout):
    given = with_clocks(swapped(closeout, 0, None), shot_clock=3)
    dragged = CourtEdit(closeout, closeout, moved(closeout, 5, 9, 40), 5)
    assert dragged.onto(given) == moved(given, 5, 9, 40)
    assert CourtEdit(closeout, given, closeout, None).onto(given) == closeout


def test_a_swap_that_crosses_an_undo_leaves_nobody_on_the_floor_twice(closeout):
    thompson = closeout.offense[0].player_id
    without = swapped(closeout, 0, None)
    undone = CourtEdit(closeout, without, closeout, None).onto(swapped(without, 3, thompson))
    assert [player.player_id == thompson for player in undone.offense] == [False, False, False, True, False]


def test_a_link_with_a_player_on_the_floor_twice_says_so(visit, closeout):
    twin = replace(closeout.offense[4], player_id=closeout.offense[0].player_id)
    scene = replace(closeout, offense=[*closeout.offense[:4], twin])
    assert "Klay Thompson is on the floor twice" in html(visit(scene=to_link(EditedScene.of(scene, "Twins"))))


def test_a_hold_has_replays_name_for_it_until_the_frame_is_edited(visit):
    game, plays = Library().load("demo")
    clip = clip_of(game, plays, 0)
    row = next(row for row in clip.scored_rows if clip.hold_words(row)[0] == "Use screen")
    frame = Position(game, plays, clip, row, playing=False).edited_scene()
    shown = html(visit(scene=to_link(frame), view="why", option="hold"))
    assert ">Use screen<" in shown and "Keeping it off the screen is worth" in shown and ">Hold<" not in shown
    assert SavedWork(library_folder()).save_scene(frame).doing == "ball_screen"
    assert ">Hold<" in html(visit(scene=to_link(replace(frame, edited=moved(frame.edited, 9, 20, 20)))))


def test_his_choice_goes_with_the_passer_or_the_receiver(visit):
    kick = presets()["drive-and-kick"]
    men = {kick.original.handler, int(kick.taken.removeprefix("pass:"))}
    swaps = [replace(kick, edited=swapped(kick.edited, slot, None)) for slot in range(10)]
    assert {slot for slot, scene in enumerate(swaps) if scene.still_taken is None} == men
    assert "His choice" in html(visit(scene=to_link(swaps[9])))
    assert "His choice" not in html(visit(scene=to_link(swaps[kick.original.handler])))


def test_a_presets_note_goes_with_its_players_and_the_users_own_stays(visit):
    kick = presets()["drive-and-kick"]
    dragged = replace(kick, edited=moved(kick.edited, 9, 20, 20))
    assert "Curry has beaten Paul" in html(visit(**to_query(dragged)))
    changed = replace(kick, edited=swapped(kick.edited, kick.original.handler, None))
    assert "Curry has beaten Paul" not in html(visit(**to_query(changed)))
    saved = SavedWork(library_folder()).save_scene(replace(changed, note="Without Curry"))
    assert "Without Curry" in html(visit(**to_query(saved)))


def test_side_by_side_gives_its_verdict_in_the_measure_of_its_headlines(visit, model):
    kick = presets()["drive-and-kick"]
    worths = appraise(model, kick.original).options
    gap = abs(round(worths["shoot"].values["q_ball"], 2) - round(worths[kick.taken].values["q_ball"], 2))
    page = visit(preset="drive-and-kick", view="compare", shown="q_ball", alternative="shoot")
    assert f"It leads by {gap:.2f} on the Q-Ball score." in html(page)


@pytest.mark.parametrize("view", ["why", "stand", "suggestion", "compare"])
def test_every_view_takes_nameless_players_off_the_court_with_the_clock_off(visit, closeout, view):
    ten = [replace(each, player_id=None, vx=None, vy=None) for each in closeout.offense + closeout.defense]
    ten[1] = replace(ten[1], player_id=999)
    bare = replace(closeout, offense=ten[:5], defense=ten[5:], shot_clock=None, offense_team_id=None)
    page = visit(scene=to_link(EditedScene.of(moved(bare, 0, -19, -19), "Bare")), view=view, shown="q_ball")
    assert not page.error
    assert any(
        "trust these numbers less" in each.body or "far from real" in each.body for each in page.get("html")
    )


def test_changes_replace_a_saved_scene_and_a_copy_does_not(visit, closeout):
    work = SavedWork(library_folder())
    first = work.save_scene(
        EditedScene.of(closeout, "Corner", note="Close out", taken="shoot", scripted=True)
    )
    page = visit(saved=str(first.saved_id))
    page.number_input[0].set_value(4.0).run()
    press(page, "Save changes")
    (saved,) = work.scenes()
    assert (saved.saved_id, saved.note, saved.taken, saved.scripted) == (
        first.saved_id,
        "Close out",
        "shoot",
        True,
    )
    assert (saved.original, saved.edited.shot_clock) == (closeout, 4)
    page.number_input[0].set_value(20.0).run()
    press(page, "Save as a copy")
    assert [(each.title, each.edited.shot_clock) for each in work.scenes()] == [
        ("Corner (2)", 20),
        ("Corner", 4),
    ]


def test_a_viewer_who_may_not_change_the_library_can_only_download(visit, monkeypatch, closeout):
    saved = SavedWork(library_folder()).save_scene(EditedScene.of(closeout, "Corner"))
    monkeypatch.setattr(shell, "can_change_library", lambda: False)
    page = visit(saved=str(saved.saved_id))
    assert not [button for button in page.button if button.label.startswith(("Save", "Delete"))]
    assert len(page.get("download_button")) == 1


def test_damaged_saved_work_is_reported_and_the_rest_of_the_page_works(visit):
    library_folder().mkdir()
    (library_folder() / FILE_NAME).write_bytes(b"not a database" * 100)
    page = visit(preset="lob")
    assert len(page.error) == 1
    assert any("Pass to Jordan" in each.body for each in page.get("html"))


def test_a_copy_of_an_unchanged_scene_takes_the_next_changes(visit, closeout):
    work = SavedWork(library_folder())
    first = work.save_scene(EditedScene.of(closeout, "Corner", note="Close out"))
    page = visit(saved=str(first.saved_id))
    press(page, "Save as a copy")
    page.number_input[0].set_value(4.0).run()
    press(page, "Save changes")
    copy, original = work.scenes()
    assert (copy.title, copy.note, copy.edited.shot_clock, original) == ("Corner (2)", "Close out", 4, first)


def test_a_deletion_is_confirmed_can_be_undone_and_keeps_the_note_for_another_save(visit, closeout):
    work = SavedWork(library_folder())
    saved = work.save_scene(EditedScene.of(closeout, "Corner", note="Close out"))
    playlist = work.add("Film", [saved], "Tuesday")
    items, page = work.items(playlist.playlist_id), visit(saved=str(saved.saved_id))
    press(page, "Delete saved scene")
    assert work.scenes() == [saved]
    press(page, "Delete")
    assert work.scenes() == []
    press(page, "Undo delete")
    assert (work.items(playlist.playlist_id), what_if(page).opened) == (items, saved)
    for label in ("Delete saved scene", "Delete", "Save to the library"):
        press(page, label)
    assert [each.note for each in work.scenes()] == ["Close out"]
