"""Who may be called a good or a poor shooter, and from where."""

import pytest

from qball.analysis.edits import moved, swapped
from qball.analysis.explanations import explain_scene
from qball.analysis.explanations.reasons import part_facts
from qball.analysis.explanations.shooters import shooters_in
from qball.scene import Scenes

DRUMMOND, CURRY = 203083, 201939


@pytest.mark.parametrize(
    ("player_id", "spot", "grade", "poor_at_the_line"),
    [
        (DRUMMOND, (24, 25), -1, False),  # nobody fouls him out there
        (CURRY, (30, 25), 1, False),
        (CURRY, (46, 25), 0, False),  # out of anyone's range
        (None, (30, 25), 0, False),
    ],
)
def test_a_grade_is_of_the_player_and_the_spot(model, closeout, player_id, spot, grade, poor_at_the_line):
    shooters = shooters_in(model, Scenes.of([moved(swapped(closeout, 2, player_id), 2, *spot)]))
    assert (shooters.grades[2], shooters.poor_at_the_line[2]) == (grade, poor_at_the_line)


def test_at_the_rim_a_centres_weakness_is_his_free_throws(model, closeout):
    shooters = shooters_in(model, Scenes.of([moved(swapped(closeout, 2, DRUMMOND), 2, 7, 25)]))
    assert shooters.poor_at_the_line[2] and shooters.grades[2] >= 0


def test_the_defender_nearest_the_shooter_is_never_called_the_help(model, closeout):
    scene = moved(moved(closeout, 6, 6, 46), 5, 6, 43)  # two on the ball, and either could be his man
    facts = part_facts(explain_scene(model, scene).of("shoot"), scene, list("ABCDEFGHIJ"), "shoot")
    assert facts[6] == "G is tight on A"
