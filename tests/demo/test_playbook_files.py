"""Someone adds a play: a good one runs, and a bad one gets a message that says what to fix."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.demo import read_playbook, scripted_game
from qball.demo.playbook_files import PLAYBOOK
from qball.errors import InputError
from qball.plays.label import label_game

DOCS = (Path(__file__).parents[2] / "docs" / "playbook.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", DOCS, re.DOTALL)[1]


def saved(folder, text, **options):
    (folder / "mine.toml").write_text(text, **{"encoding": "utf-8", **options})
    return folder


def test_the_example_in_the_docs_runs(tmp_path):
    plays = label_game(scripted_game(read_playbook(saved(tmp_path, EXAMPLE))))
    assert plays.actions["action"].tolist() == ["pass", "pass", "layup"]
    assert plays.possessions["points"].tolist() == [2]


def test_a_play_saved_by_notepad_is_the_same_play(tmp_path):
    clean = read_playbook(saved(tmp_path, EXAMPLE))
    assert read_playbook(saved(tmp_path, EXAMPLE, encoding="utf-8-sig", newline="\r\n")) == clean


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("format = 1", "format = 2", "newer Q-Ball"),
        ("format = 1", "format = ", "line 1"),
        ("format = 1", "format = 1\n#" + "x" * 200_000, "over the limit"),
        ("watch_for", "watchfor", "unknown field `watchfor`"),
        ('to = "Green"', 'to = "Paul"', "`to` names Paul"),
        ('to = "Green"', 'to = "Curry"', "passes to himself"),
        ("offense.Bogut", "offense.Shaq", "`offense` names Shaq"),
        ('guarded_by = "Jordan"', 'guarded_by = "Paul"', "gives Paul two men"),
        ('player = "Paul"', 'player = "Curry"', "`player` names Curry"),
        ('do = "trail"', 'do = "chase"', "`defense[0].do`"),
        ("until = 5.0", "until = 1.0", "must end after it starts"),
        ("[1.5, 31, 33]", "[0.1, 31, 33]", "Curry's `route` takes 90 ft/s"),
        ("[1.5, 31, 33]", "[0, 31, 33]", "must rise"),
        ("[1.5, 31, 33]", "[1.5, 31, 63]", "<= 50"),
        ("[1.5, 31, 33]", "[1.5, nan, 33]", "route"),
        ("at = 3.6", "at = 2.0", "must hold it"),
        ("at = 3.6", "at = 3.6, stolen_by = 'Paul'", "one shot or stolen pass"),
        ("[5.0, 6.5, 27]", "[5.0, 16, 27]", "layup at 5 s is from 11 ft"),
        ("shot_clock = 18", "shot_clock = 4", "`shot_clock` runs out"),
        ("shot_clock = 18", "shot_clock = 18\nfollows_on = true", "end with a steal"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_play_is_refused_by_file_and_cause(tmp_path, good, bad, message):
    assert good in EXAMPLE
    with pytest.raises(InputError, match=rf"^mine\.toml .*{re.escape(message)}"):
        read_playbook(saved(tmp_path, EXAMPLE.replace(good, bad)))


def test_one_team_cannot_attack_twice_running(tmp_path):
    (tmp_path / "first.toml").write_bytes((PLAYBOOK / "plays" / "01-pick-and-roll.toml").read_bytes())
    with pytest.raises(InputError, match="take turns"):
        read_playbook(saved(tmp_path, EXAMPLE))


def test_an_empty_folder_says_so(tmp_path):
    with pytest.raises(InputError, match="holds no play"):
        read_playbook(tmp_path)


@given(st.sampled_from(list(re.finditer(r"\d+\.?\d*", EXAMPLE))), st.floats(-5, 60))
def test_any_changed_number_gives_a_game_or_a_message(tmp_path, number, value):
    try:
        plays = read_playbook(saved(tmp_path, f"{EXAMPLE[: number.start()]}{value}{EXAMPLE[number.end() :]}"))
    except InputError as error:
        assert "mine.toml" in str(error)
    else:
        tracking = scripted_game(plays).tracking
        assert abs(tracking.xy).max() < 100 and abs(tracking.ball).max() < 100
