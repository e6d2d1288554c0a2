"""Figures put things where they belong, in both themes, and show the numbers that they were given."""

import copy
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from qball.analysis.players import HABITS, Tendencies
from qball.errors import InputError
from qball.figures import evaluation
from qball.figures.courts import court_box, pixels, spot_at
from qball.figures.factors import panel_set, pass_map
from qball.figures.players import mix_slide, player_slide
from qball.figures.slide import HEIGHT, WIDTH
from qball.figures.theme import DARK, LIGHT, LIGHT_TO_DARK
from qball.models.card import PlayerRecord
from qball.models.factors import PAIRS
from qball.models.model import Model
from qball.models.networks import Networks
from qball.models.provenance import games_table


def words(figure):
    return " ".join(figure.data[-1].text)


def hottest(heatmap):
    """The shares of the way across and down a map where it peaks."""
    down, across = np.unravel_index(np.argmax(heatmap.z), heatmap.z.shape)
    return across / heatmap.z.shape[1], down / heatmap.z.shape[0]


def every_slide(model, theme):
    habits, stored = [Tendencies(model, habit) for habit in HABITS], model.card.evaluation
    for name in PAIRS:
        panels = panel_set(model, name)
        yield from (*panels.grids(theme), panels.single(panels.panels[-1].name, theme))
    yield pass_map(model, 22, 43, theme)
    for other in (0, 201599):
        yield from (slide(habits, 201939, other, theme) for slide in (player_slide, mix_slide))
    for name in ("stages", "court_error", "calibration", "values", "options"):
        yield getattr(evaluation, f"{name}_slide")(stored, theme)


@pytest.fixture(scope="module")
def light_slides(shipped_model):
    return list(every_slide(shipped_model, LIGHT))


def test_the_left_corner_is_at_the_top_left(known_model):
    figure = panel_set(known_model(), "shooting").single("Left corner three")
    across, down = hottest(figure.data[1])
    assert across < 0.1 and down < 0.2


def test_a_defender_on_his_right_is_drawn_on_the_right_and_one_in_front_above(known_model):
    panels = panel_set(known_model(), "shot_defenders")
    player = (0.5, 2 / 3)
    assert hottest(panels.single("Rim").data[1]) == pytest.approx((player[0] + 6 / 30, player[1]), abs=0.03)
    in_front = hottest(panels.single("Left corner three").data[1])
    assert in_front == pytest.approx((player[0], player[1] - 3 / 22.8), abs=0.03)


@given(st.floats(0, 1), st.floats(0, 1))
def test_a_click_lands_on_the_spot_that_is_drawn_there(across, down):
    box = court_box(40, 100, 500)
    expected = (box.left + across * box.width, box.top + down * box.height)
    assert pixels(box, np.array(spot_at(across, down))) == pytest.approx(expected)


def test_the_grids_show_every_factor_of_the_shipped_model_once(shipped_model):
    for name, pair in PAIRS.items():
        panels = panel_set(shipped_model, name)
        names = [panel.name for panel in panels.panels]
        assert len(set(names)) == pair.rank + name.endswith("defenders")
        links = [link["name"] for figure in panels.grids() for link in figure.layout.meta["links"]]
        assert links[: len(names)] == names
    with pytest.raises(InputError, match="no factors called"):
        panel_set(shipped_model, "dunking")


def test_every_word_is_on_its_slide_and_no_number_is_missing(light_slides):
    for figure in light_slides:
        text = figure.data[-1]
        assert min(text.x) > 0 and max(text.x) < WIDTH and max(text.y) < HEIGHT - 10
        assert not re.search(r"\b(nan|inf|None)\b", words(figure))


def test_swapping_the_colours_of_a_light_slide_gives_the_dark_one(shipped_model, light_slides):
    for light, dark in zip(light_slides, every_slide(shipped_model, DARK), strict=True):
        swapped = re.sub(
            r"#[0-9a-f]{6}|rgba\([\d,.]+\)", lambda c: LIGHT_TO_DARK.get(c[0], c[0]), light.to_json()
        )
        assert swapped == dark.to_json()


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_more_heat_is_always_further_from_the_paper_in_lightness(theme):
    def lightness(colour):
        return (np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)

    assert (np.diff([abs(lightness(colour) - lightness(theme.paper)) for colour in theme.heat]) > 0).all()


def test_real_shots_are_drawn_beside_a_map_where_they_were_taken(known_model):
    figure = player_slide([Tendencies(known_model(), habit) for habit in HABITS], 1)
    assert "His 90 shots, 44 made" in words(figure)
    shots = next(
        trace for trace in figure.data if trace.type == "scatter" and trace.mode == "markers" and len(trace.x)
    )
    assert np.argmax(shots.marker.size) == np.argmin(shots.x)  # the left corner
    assert np.sort(shots.marker.size) ** 2 / max(shots.marker.size) ** 2 == pytest.approx(
        [5 / 60, 25 / 60, 1], 0.05
    )


def test_each_side_of_the_pass_map_fills_its_own_scale(known_model):
    class Lopsided(known_model):
        def factor_maps(self, name):
            maps = super().factor_maps(name)
            maps.first[1] *= 5  # passes to the left corner
            return maps

    courts = [
        trace for trace in pass_map(Lopsided(), 4, 48).data if trace.type == "heatmap" and len(trace.z) > 2
    ]
    assert [court.z.max() for court in courts] == [255, 255]


def test_no_reading_is_cut_short(light_slides):
    assert not [
        line
        for figure in light_slides
        for line in figure.data[-1].text
        if re.search(r"\S…$", line) and "here…" not in line
    ]


def test_a_name_stays_text(known_model):
    shown = words(player_slide([Tendencies(known_model(), habit) for habit in HABITS], 2))
    assert "&lt;b&gt;Big&lt;/b&gt; &amp; Tall" in shown and "<b>" not in shown


def test_the_model_slides_show_the_stored_figures(shipped_model):
    stored = copy.deepcopy(shipped_model.card.evaluation)
    stored["log_loss"]["SD"]["passes"] = 1.234
    stored["value"]["shots"] |= {"skill": 0.0789, "slope_interval": [0.11, 2.22]}
    stored["calibration"]["pass"]["error"] = 0.456
    assert "1.234" in words(evaluation.stages_slide(stored))
    assert "7.89%" in words(evaluation.values_slide(stored))
    assert "0.11 to 2.22" in words(evaluation.values_slide(stored))
    assert "45.6 for a pass" in words(evaluation.calibration_slide(stored))


def test_a_narrow_chart_has_ticks_that_differ(shipped_model):
    axis = evaluation.options_slide(shipped_model.card.evaluation).layout.xaxis4
    ticks = np.arange(0.8, 1, 0.02)  # the finest that Plotly picks for the narrowest range, 0.1
    assert len({format(tick, axis.tickformat) for tick in ticks}) == len(ticks)


def test_a_model_tested_on_next_to_nothing_says_so(shipped_model):
    stored = copy.deepcopy(shipped_model.card.evaluation)
    stored["value"]["taken"]["pass"] = {"count": 0, "skill": None, "slope": None, "bias": None}
    frames = stored["error_over_court"]["frames"]
    frames |= {task: np.minimum(counts, 1).tolist() for task, counts in frames.items()}
    assert "no such case" in words(evaluation.options_slide(stored))
    assert "Too few frames to map" in words(evaluation.court_error_slide(stored))


def test_the_list_of_games_names_each_one_and_its_role(shipped_model):
    games = games_table(shipped_model.card).set_index("Game")
    assert len(games) == len(shipped_model.card.games)
    assert games.loc["0021500177"].tolist() == ["2015-11-19", "GSW at LAC", "Test"]


def test_the_example_in_the_docs_runs():
    docs = (Path(__file__).parents[2] / "docs" / "factors.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", docs, re.DOTALL)[1], names)
    assert "Stephen Curry and DeAndre Jordan" in words(names["figures"][-1])


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # those come from earlier tests' garbage
def test_a_model_that_learned_nothing_still_draws(shipped_model):
    networks = Networks(shipped_model.networks.recipe, shipped_model.networks.roster)
    nobody = [PlayerRecord(player.player_id, player.name) for player in shipped_model.card.players]
    blank = Model(replace(shipped_model.card, players=nobody, zone_counts=None), networks)
    shown = " ".join(words(figure) for figure in every_slide(blank, LIGHT))
    assert "Nobody is named" in shown and "Not in the training games" in shown
    assert not re.search(r"\bnan\b", shown)
