"""A case in a link, and `qball.explain` in Python and on the command line."""

import json
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import qball
from qball.analysis.cases import (
    edits_from_query,
    edits_to_query,
    from_link,
    from_query,
    presets,
    to_link,
    to_query,
)
from qball.analysis.edits import ball_given, moved
from qball.analysis.explanations import PARTS, explain_scene
from qball.cli import main
from qball.edited_scene import EditedScene
from qball.errors import InputError
from qball.library.saved import SavedWork
from qball.paths import APP_ROOT
from qball.scene import Scenes, encode_scenes

RELEASED_LINK = (
    "1.eNrtksFugzAMhl8F-UxRnJBAct1jVBVCEEQ1SiZIp6Kq7z5SAtMG2nqYdurNMny28-nfX6Ey3Sm3oDCEOm_LRnegyFjrpsx6XZ"
    "i27MdGxELoa2OzojHFKygZjf-YqtJtr0Htr3ABxV1vABWnrni_OMwVgy_emnzQXXYsQVFChcRbeOcoj_gE4gMgSiY9yIgH6SMgQy"
    "QeFP5S-ghG0thjiccw-ZVDMm4Tt0MIpf4iSfiTmZxn7NC13BCkq-0k4XzWhH49W_zu6Lyfbu1PP0nvKV4dzrYEs-XBE4fTiT9xmG"
    "D6TRNd610_ELmUTpPPUmZ1fpoGilEg0iSOF4cbH4Xb-Yzwv0Z4kcSfEf6bCMNLY3ptzjY4toGtdVCYrh1TfA-ssRDa7qwPH5Sli3"
    "s"
)


@given(title=st.text(max_size=200))
def test_a_link_restores_the_scene_and_its_edits(replayed, title):
    case = EditedScene(replayed, ball_given(moved(replayed, 7, 10.37, 12), 0), title, "shoot", scripted=True)
    link = to_link(case)
    assert from_link(link) == case
    assert quote(link) == link
    assert len(link) < 4000


def test_the_longest_paths_still_make_a_short_link_that_scores_the_same(closeout):
    random = np.random.default_rng(0)
    walks = random.normal(0, 0.05, (5, 1000, 2)).cumsum(axis=1).tolist()
    offense = [
        replace(
            player, path=[(step / 200, player.x + x, player.y + y) for step, (x, y) in enumerate(walk, 1)]
        )
        for player, walk in zip(closeout.offense, walks, strict=True)
    ]
    scene = replace(closeout, offense=offense)
    link = to_link(EditedScene.of(scene, "Fine"))
    assert len(link) < 4000
    np.testing.assert_allclose(
        Scenes.of([from_link(link).edited]).players, Scenes.of([scene]).players, atol=1e-3
    )


@given(cut=st.integers(0, 300), junk=st.text(max_size=20))
def test_a_cut_or_garbled_link_is_refused(closeout, cut, junk):
    with pytest.raises(InputError, match="link"):
        from_link(to_link(EditedScene.of(closeout, "Closeout"))[:cut] + junk)


def test_a_link_from_a_newer_version_says_so(closeout):
    with pytest.raises(InputError, match="newer Q-Ball"):
        from_link("2" + to_link(EditedScene.of(closeout, "Closeout"))[1:])


def test_a_link_that_was_released_still_opens():
    opened = from_query({"preset": "closeout", "scene": RELEASED_LINK})
    preset = presets()["closeout"]
    assert opened == replace(preset, edited=moved(preset.original, 5, 5, 45))


def test_a_saved_scenes_link_opens_the_same_anywhere_and_only_its_owner_saves_over_it(tmp_path):
    mine, his, empty = (SavedWork(tmp_path / name) for name in ("mine", "his", "empty"))
    preset = presets()["closeout"]
    saved, others = (
        work.save_scene(replace(preset, edited=moved(preset.original, 5, x, 40)))
        for work, x in ((mine, 5), (his, 9))
    )
    query = to_query(saved)
    assert saved.saved_id == others.saved_id
    assert from_query(query, mine) == saved
    assert from_query(query, his) == from_query(query, empty) == replace(preset, edited=saved.edited, note="")
    copy = his.save_scene(from_query(query, his))
    assert his.scenes() == [copy, others]


@given(moves=st.dictionaries(st.integers(0, 9), st.integers(0, 5000)), ball=st.none() | st.integers(0, 4))
def test_a_replay_link_makes_the_same_edits_again(replayed, moves, ball):
    edited = replayed
    for slot, hundredths in moves.items():
        edited = moved(edited, slot, hundredths / 100, 50 - hundredths // 100)
    edited = edited if ball is None else ball_given(edited, ball)
    assert edits_from_query(replayed, *edits_to_query(replayed, edited).values()) == (edited, [])


def test_edits_that_a_link_cannot_make_are_named_and_the_others_are_made(closeout):
    thompson, redick = closeout.offense[0].player_id, closeout.defense[0].player_id
    scene, problems = edits_from_query(closeout, f"2544_9_9~{thompson}_nan_3~{redick}_5_45", f"{redick}")
    assert scene == moved(closeout, 5, 5, 45)
    for problem, name in zip(problems, ("LeBron James", "Klay Thompson", "Redick"), strict=True):
        assert name in problem


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def score(scenes, *options):
        (tmp_path / "scene.json").write_bytes(encode_scenes(scenes))
        monkeypatch.setattr("sys.argv", ["qball", "score", str(tmp_path / "scene.json"), *options])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return score


def test_the_command_the_function_and_the_page_give_the_same_numbers(run, model, replayed):
    code, out, _ = run(replayed, "--explain", "pass:0")
    answer = json.loads(out)
    assert code == 0
    assert answer == qball.explain(replayed, "pass:0")
    explanation = answer.pop("explanation")
    assert answer == qball.score(replayed)
    assert explanation == explain_scene(model, replayed).of("pass:0").answer()
    assert list(explanation["parts"]) == list(PARTS)
    scored = next(option["expected_points"] for option in answer["options"] if option["option"] == "pass:0")
    assert explanation["base"] + sum(explanation["parts"].values()) == pytest.approx(scored, abs=1e-4)


def test_a_list_is_explained_scene_by_scene_in_either_value(run, replayed, closeout):
    code, out, _ = run([replayed, closeout], "--explain", "shoot", "--versus", "hold", "--q-ball")
    assert code == 0
    assert len(json.loads(out)) == 2
    for answer in json.loads(out):
        shoot, *_, hold = (option["q_ball"] for option in answer["options"])
        assert answer["explanation"]["value"] == pytest.approx(shoot - hold, abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [["--explain", "dunk"], ["--explain", "pass:5"], ["--explain", ""], ["--versus", "hold"], ["--q-ball"]],
)
def test_a_wrong_option_is_wrong_usage(run, closeout, options):
    code, out, message = run(closeout, *options)
    assert (code, out) == (2, "")
    assert "--explain" in message


def test_a_pass_to_the_handler_himself_is_refused(run, closeout):
    code, out, message = run(closeout, "--explain", "pass:0")
    assert (code, out) == (1, "")
    assert "pass to the handler himself" in message


def test_the_function_refuses_what_is_no_option_or_measure(closeout):
    with pytest.raises(InputError, match="shoot, hold, or pass:INDEX"):
        qball.explain(closeout, "dribble")
    with pytest.raises(InputError, match="expected_points or q_ball"):
        qball.explain(closeout, "shoot", measure="wins")


def test_the_manuals_example_runs_and_blames_the_closeout():
    blocks = (APP_ROOT / "docs" / "reference.md").read_text("utf-8").split("```")
    example = next(block for block in blocks if 'presets()["closeout"]' in block).removeprefix("python")
    names = {}
    exec(example, names)
    assert names["why"]["parts"]["defense:0"] < 0 < names["points"]
