"""Short names tell players apart."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.analysis.wording import short_names
from qball.figures.tokens import people
from qball.league import known_players

KLAY, JASON = 202691, 201574


@pytest.mark.parametrize(
    "expected",
    [
        {"Klay Thompson": "K. Thompson", "Jason Thompson": "J. Thompson", "Stephen Curry": "Curry"},
        {
            "Marcus Morris Sr.": "Marcus Morris Sr.",
            "Markieff Morris": "Markieff Morris",
            "Al Morris": "A. Morris",
        },
        {"Bojan Bogdanović": "Bojan Bogdanović", "Bogdan Bogdanovic": "Bogdan Bogdanovic"},
        {"Nene": "Nene", "Luc Mbah a Moute": "Mbah a Moute", "James Michael McAdoo": "McAdoo"},
        {"Player 0": "Player 0", "Larry Nance Jr.": "Nance"},
    ],
)
def test_a_name_is_as_short_as_the_others_allow(expected):
    assert list(short_names(dict(enumerate(expected))).values()) == list(expected.values())


@given(st.lists(st.text("Aab é.", max_size=6), max_size=8))
def test_no_two_players_get_one_name_or_none(names):
    short = short_names(dict(enumerate(names)))
    assert len(set(short.values()) - {""}) == len(names)


def test_the_court_tells_a_player_from_his_namesake_on_the_bench():
    assert people([KLAY], known_players(), None)[0]["short"] == "Thompson"
    assert people([KLAY], known_players(), None, bench=[JASON])[0]["short"] == "K. Thompson"
