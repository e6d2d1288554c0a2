"""Names, orders and readings come from the tables, and say what the tables say."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.analysis import factors, surfaces
from qball.analysis.players import HABITS, Tendencies, evidence, most_like
from qball.analysis.search import search_players
from qball.errors import InputError
from qball.game import PASSES, SHOOT
from qball.models.card import PlayerRecord
from qball.scene import Scenes, to_scene


def hills(*spots):
    return sum(np.exp(-0.5 * (np.linalg.norm(surfaces.SPOTS - spot, axis=-1) / 2.5) ** 2) for spot in spots)


@pytest.mark.parametrize(
    ("spots", "name"),
    [
        ([(4, 48)], "left corner three"),  # as the NBA's shot chart has it
        ([(4, 2)], "right corner three"),
        ([(4, 2), (4, 48)], "corner threes"),
        ([(22, 44)], "left wing three"),
        ([(31, 25)], "top of the arc"),
        ([(35, 8)], "deep right wing"),
        ([(19, 17)], "right elbow"),
        ([(8, 33)], "left low post"),
        ([(5, 25)], "rim"),
        ([(4, 2), (4, 48), (22, 6), (22, 44), (31, 25)], "whole arc"),
    ],
)
def test_a_map_is_named_for_where_it_is_hot(spots, name):
    assert surfaces.where(hills(*spots)) == name


@given(st.floats(1, 37), st.floats(1, 23))
def test_mirroring_a_map_swaps_left_and_right(x, y):
    right = hills((x, y))
    assert surfaces.where(right[:, ::-1]) == surfaces.where(right).replace("right", "left")
    assert "left" not in surfaces.where(right)


def test_twins_and_empty_maps_still_get_names_of_their_own():
    corner = hills((4, 48))
    names = surfaces.distinct_names([corner, corner, corner, 0 * corner, 0 * corner])
    assert len(set(names)) == 5


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
def test_factors_keep_their_order_however_the_model_lists_them(known_model, order):
    found = Tendencies(known_model(order), "shooting").factors()
    assert [factor.name for factor in found] == ["Left corner three", "Right wing three", "Rim"]
    assert [factor.leaders[0][0].player_id for factor in found] == [1, 4, 2]


def test_a_player_with_one_shot_leads_no_list(known_model):
    corner = Tendencies(known_model(), "shooting").factors()[0]
    assert [player.name for player, _ in corner.leaders] == ["Corner Man", "Corner Twin", "<b>Big</b> & Tall"]
    assert corner.reading.startswith("Mostly guards, led by Corner Man at 2.")


def test_a_player_is_read_against_the_league_and_matched_with_his_like(known_model):
    habits = [Tendencies(known_model(), habit) for habit in HABITS]
    assert habits[0].reading(1).endswith("he shoots more at the left corner three and less at the rim.")
    assert habits[1].reading(5).endswith("he gets the ball in much the same places.")
    assert [player.player_id for player in most_like(habits, 1)] == [4, 2]
    with pytest.raises(InputError, match="no player 99"):
        habits[0].surface(99)


def test_thin_data_is_marked(known_model):
    _, regular, _, thin, _, unseen = known_model().card.players
    assert evidence(regular).startswith("From 90 shots, 200 catches")
    assert evidence(thin).startswith("Only 1 shot, 2 catches")
    assert evidence(unseen).startswith("Not in the training games")


def test_passes_run_from_the_first_table_to_the_second(known_model):
    assert [factor.name for factor in factors.pass_factors(known_model())] == [
        "Left corner three → right wing three",
        "Right wing three → rim",
        "Rim → left corner three",
    ]
    going, coming = factors.pass_flow(known_model(), 4, 48)
    assert (surfaces.where(going), surfaces.where(coming)) == ("right wing three", "rim")


def test_defender_readings_give_the_spot_as_the_player_sees_it(known_model):
    read = {f.name: f.reading for f in factors.defender_factors(known_model(), "shot_defenders")}
    assert read["Left corner three"].startswith("A defender 3 ft in front cuts the odds of a shot by 4")
    assert read["Rim"].startswith("A defender 6 ft to his right")
    assert read["Right wing three"].startswith("Barely changes")


def test_time_readings_follow_the_curves(known_model):
    assert [factor.reading for factor in factors.time_factors(known_model())] == [
        "Leans to shooting off the catch, then passing from 1 s.",
        "Time with the ball matters little here.",
        "Leans to holding off the catch, then shooting from 1 s.",
    ]


@pytest.mark.parametrize(
    ("habit", "slot", "option"), [("shooting", 0, SHOOT), ("receiving", 1, PASSES.start)]
)
def test_a_difference_map_is_what_swapping_the_player_does_to_the_odds(shipped_model, habit, slot, option):
    def log_odds(player_id, spot):
        offense = [{"x": x, "y": y} for x, y in [(30, 20), (22, 6), (4, 2), (4, 48), (8, 34)]]
        offense[slot] = {"x": spot[0], "y": spot[1], "player_id": player_id}
        defense = [{"x": 12, "y": 10 + 7 * index} for index in range(5)]
        scene = {"format": 1, "handler": 0, "held_seconds": 1, "shot_clock": 12}
        scenes = Scenes.of([to_scene(scene | {"offense": offense, "defense": defense})])
        chances = shipped_model.score(scenes, motion=False).probability[0]
        return np.log(chances[option] / chances[-1])

    curry, jordan, tendencies = 201939, 201599, Tendencies(shipped_model, habit)
    cells = (slice(6, 70, 12), slice(6, 100, 14))
    shown = (tendencies.surface(curry) - tendencies.surface(jordan))[cells].ravel()
    scored = [
        log_odds(curry, spot) - log_odds(jordan, spot)
        for spot in surfaces.SPOTS[cells].reshape(-1, 2).tolist()
    ]
    assert np.abs(shown - scored).mean() < 0.12 * np.ptp(scored)
    assert np.corrcoef(shown, scored)[0, 1] > 0.9


NAMES = ["Nikola Jokić", "Omer Asik", "JJ Redick", "D'Angelo Russell", "Karl-Anthony Towns", "Paul George"]
PLAYERS = [PlayerRecord(number, name) for number, name in enumerate(["League average", *NAMES])]


@pytest.mark.parametrize(
    ("text", "name"),
    list(zip(["JOKIC", "Ömer Aşık", "j.j.", "d’angelo", "towns karl", " paul  g"], NAMES, strict=True)),
)
def test_search_ignores_accents_case_and_punctuation(text, name):
    assert search_players(PLAYERS, text)[0].name == name


@pytest.mark.parametrize("text", ["", "...", "league", "zzz"])
def test_search_finds_nobody_rather_than_anybody(text):
    assert search_players(PLAYERS, text) == []


def test_every_shipped_player_is_the_first_match_for_his_own_name(shipped_model):
    players = shipped_model.card.players
    for player in players[1:]:
        assert search_players(players, player.name)[0].name == player.name
