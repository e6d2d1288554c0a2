"""Names, orders and readings come from the tables, and say what the tables say."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.analysis import factors
from qball.analysis.factors import surfaces
from qball.analysis.player_search import by_other_name, near_misses, search_players
from qball.analysis.players import HABITS, Tendencies, evidence, most_like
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
    names = surfaces.distinct_regions([corner, corner, corner, 0 * corner, 0 * corner])
    assert len({region.name for region in names}) == 5


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
def test_factors_keep_their_order_however_the_model_lists_them(known_model, order):
    found = Tendencies(known_model(order), "shooting").factors()
    assert [factor.name for factor in found] == ["Left corner three", "Right wing three", "Rim"]
    assert [factor.leaders[0][0].player_id for factor in found] == [1, 4, 2]


def test_a_strong_factor_with_no_shots_in_its_area_names_nobody(known_model):
    corner, _, rim = Tendencies(known_model(), "shooting").factors()
    assert [player.name for player, _ in corner.leaders] == ["Corner Man", "Corner Twin"]  # and not One Shot
    assert corner.counts == [60, 50]
    assert corner.reading == "Corner Man had 60 of his 90 shots here. Guards have 100% of the league's."
    assert rim.reading.endswith("had 88 of his 90 shots here. Centres have 89% of the league's.")

    elsewhere = ((0, 0, 0), (89, 1, 0), (88, 0, 2), (0, 1, 0), (6, 2, 82), (0, 0, 0))
    corner = Tendencies(known_model(events=elsewhere), "shooting").factors()[0]
    assert not corner.leaders and corner.reading.startswith("Nobody stands out")


@given(st.lists(st.tuples(*[st.integers(0, 40)] * 3), min_size=6, max_size=6), st.sampled_from(HABITS))
def test_whatever_the_counts_a_name_rests_on_evidence_inside_the_area(known_model, events, habit):
    tendencies, events = Tendencies(known_model(events=events), habit), np.array(events)
    for factor, column in zip(tendencies.factors(), (1, 2, 0), strict=True):
        for (player, volume), count in zip(factor.leaders, factor.counts, strict=True):
            his = events[player.player_id]
            assert count == his[column] >= 5 and volume > 1
            assert count / his.sum() > events[1:, column].sum() / events[1:].sum()
        if "Guards" in factor.reading:
            assert factor.leaders[0][0].position == "G"
            assert events[[1, 3, 4], column].sum() > 0.6 * events[1:, column].sum()


def test_a_model_with_no_counts_names_nobody_and_quotes_no_rate(known_model):
    model = known_model(events=None)
    tendencies = Tendencies(model, "shooting")
    assert not any(factor.leaders for factor in tendencies.factors())
    assert "no counts" in tendencies.reading(1)
    for factor in (*factors.time_factors(model), *factors.pass_factors(model)):
        assert factor.reading.startswith(("This map alone", "This habit alone")) and "%" not in factor.reading


def test_a_player_is_read_against_the_league_and_matched_with_his_like(known_model):
    habits = [Tendencies(known_model(), habit) for habit in HABITS]
    assert (
        habits[0]
        .reading(1)
        .startswith("67% of Corner Man's shots are at the left corner three, against 41% of the league's.")
    )
    assert "lean to no place" in habits[0].reading(1, 4)
    assert habits[0].reading(2, 1).endswith("lane and rim, <b>Big</b> & Tall is more likely to shoot.")
    assert habits[1].reading(3) == "With 1 catch by One Shot, there is too little to compare."
    assert [player.player_id for player in most_like(habits, 1)] == [4, 2]
    assert most_like(habits, 5) == []
    with pytest.raises(InputError, match="no player 99"):
        habits[0].surface(99)


def test_a_difference_is_drawn_only_where_he_has_been(known_model):
    tendencies = Tendencies(known_model(), "shooting")
    assert tendencies.difference(1).max() == pytest.approx(
        (tendencies.surface(1) - tendencies.surface(0)).max(), 0.1
    )
    model = known_model(events=(*known_model.EVENTS[:3], (0, 0, 0), *known_model.EVENTS[4:]))
    assert not Tendencies(model, "shooting").difference(3).any()


def test_thin_data_and_shots_that_a_map_cannot_see_are_marked(known_model):
    habits = [Tendencies(known_model(), habit) for habit in HABITS]
    assert evidence(habits, 1) == "90 shots and 90 catches tracked in 9 games"
    assert evidence(habits, 3).endswith("his maps lean on his position and size")
    assert evidence(habits, 5).startswith("Not in the training games")
    lobs = known_model(events=(*known_model.EVENTS[:2], (200, 0, 0), *known_model.EVENTS[3:]))
    said = evidence([Tendencies(lobs, habit) for habit in HABITS], 2)
    assert said.startswith("200 shots") and "His map sees 90" in said


def test_passes_run_from_the_first_table_to_the_second(known_model):
    assert [factor.name for factor in factors.pass_factors(known_model())] == [
        "Left corner three → right wing three",
        "Right wing three → rim",
        "Rim → left corner three",
    ]
    going, coming = factors.pass_flow(known_model(), 4, 48)
    assert (surfaces.where(going), surfaces.where(coming)) == ("right wing three", "rim")


def test_a_pass_reading_keeps_real_passes_apart_from_the_term(known_model):
    model = known_model()
    assert factors.pass_factors(model)[0].reading.endswith(
        "25% of passes from the left corner three go to the right wing three."
    )
    real, _ = factors.real_passes(model.card.zone_counts, surfaces.region_at(4, 48))
    said = factors.flow_reading(factors.pass_flow(model, 4, 48)[0], real, "go to")
    assert "more go to the rim (75%)" in said and "This map alone favours the right wing three" in said


def test_defender_readings_give_the_spot_as_the_player_sees_it(known_model):
    read = {f.name: f.reading for f in factors.defender_factors(known_model(), "shot_defenders")}
    assert read["Left corner three"].startswith("This map alone makes a shot 4")
    assert read["Left corner three"].endswith("a defender 3 ft in front.")
    assert read["Rim"].endswith("a defender 6 ft to his right.")
    assert read["Right wing three"].startswith("This map alone barely makes")


def test_a_time_reading_says_what_handlers_do_or_that_it_is_one_term(known_model):
    assert [factor.reading for factor in factors.time_factors(known_model())] == [
        "This map alone favours shooting off the catch, then passing from 1 s.",
        "This map alone changes little.",
        # At the rim the term favours holding, but the handlers counted there shoot.
        "At the rim off the catch, 60% shoot, 10% pass and 30% hold; "
        "after 2 s, 25% shoot, 50% pass and 25% hold.",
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


@pytest.mark.parametrize("text", ["", "...", "league", "zzz", "Paul Pierce", "Bird"])
def test_search_finds_nobody_rather_than_anybody(text):
    assert search_players(PLAYERS, text) == near_misses(PLAYERS, text) == []


@pytest.mark.parametrize(
    ("text", "player_id"),
    [
        ("Kanter", 202683),
        ("enes freedom", 202683),
        ("Schroeder", 203471),
        ("Schröder", 203471),
        ("Artest", 1897),
    ],
)
def test_search_knows_former_names_and_other_spellings(shipped_model, text, player_id):
    assert search_players(shipped_model.card.players, text)[0].player_id == player_id


def test_a_find_by_another_name_is_told_from_one_by_his_own():
    peace = PlayerRecord(1897, "Metta World Peace")
    assert by_other_name(peace, "ron artest") and not by_other_name(peace, "metta")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Dwayne Wade", "Dwyane Wade"),
        ("nowitski", "Dirk Nowitzki"),
        ("antetokoumpo", "Giannis Antetokounmpo"),
    ],
)
def test_a_misspelt_name_is_a_near_miss(shipped_model, text, name):
    assert near_misses(shipped_model.card.players, text)[0].name == name


def test_every_shipped_player_is_the_first_match_for_his_own_name(shipped_model):
    players = shipped_model.card.players
    for player in players[1:]:
        assert search_players(players, player.name)[0].name == player.name
