"""Who is credited with what, in scripted plays."""

from dataclasses import replace

import numpy as np
import pytest

from qball.analysis.season import value_added as credit
from qball.analysis.season.value_added import OFFENSE_PARTS, PARTS, REPLACEMENT_POINTS, value_added
from qball.game import NOBODY
from qball.plays.label import label_game
from qball.plays.scenes import scenes_at
from tests.files import sample_game
from tests.plays.scripting import CENTRE, FORWARD, GUARD, WING, Script
from tests.season.league import CURRY, SUBSTITUTE, substituted


def credits(script, model, **options):
    """Points by (player, part)."""
    game = script.game(**options)
    rows = value_added(game, label_game(game), model)
    return rows.groupby(["player_id", rows["part"].map(PARTS.__getitem__)])["points"].sum().to_dict()


def test_the_credits_of_a_possession_add_up_to_its_points_less_its_first_value(model):
    game = Script().hold(GUARD).throw(WING).throw(CENTRE, 1).shoot(2, "layup").game()
    plays = label_game(game)
    rows = value_added(game, plays, model)
    first = scenes_at(game, plays, np.flatnonzero(plays.handler != NOBODY)[:1])
    start = model.score(replace(first, player_ids=first.player_ids * 0, team_ids=first.team_ids * 0))
    attack = rows[rows["part"] < len(OFFENSE_PARTS)]
    assert attack["points"].sum() == pytest.approx(
        2 - start.expected_points[0] + REPLACEMENT_POINTS, abs=1e-4
    )
    assert set(rows["possession_id"]) == {0}


def test_only_shot_making_depends_on_whether_the_shot_drops(model):
    made, missed = (credits(Script().hold(GUARD).throw(WING).shoot(points), model) for points in (3, 0))
    assert made.pop((WING, "shot_making")) - missed.pop((WING, "shot_making")) == pytest.approx(3)
    assert made == pytest.approx(missed)
    assert made.keys() == {(GUARD, "passing"), (WING, "shot_selection")}


def test_a_pass_to_a_man_alone_at_the_rim_earns_more_than_one_to_a_guarded_man(model):
    def passing(defender_spot):
        script = Script().stand(15, *defender_spot).hold(GUARD).throw(CENTRE, 0.6).shoot(0, "layup")
        return credits(script, model)[GUARD, "passing"]

    assert passing((25, 5)) > passing((6.5, 23.5)) + 0.1


def test_a_stolen_ball_is_charged_to_the_loser_and_credited_to_the_thief(model):
    script = Script().hold(GUARD, 3).log("turnover", GUARD, "lost_ball", other_player_id=11)
    found = credits(script.fly(script.hands(11), 0.3).hold(11), model)
    assert found.keys() == {(GUARD, "turnovers"), (11, "steals")}
    assert -1.2 < found[GUARD, "turnovers"] < -0.6 < 0.6 < found[11, "steals"]


def fouled(shooter, model, *made):
    script = Script().hold(shooter, 3).go_up().log("foul", shooter + 10, "shooting", other_player_id=shooter)
    return credits(script.whistle().free_throws(shooter, *made), model)


def test_free_throws_won_are_shot_selection_and_those_missed_are_shot_making(model):
    both, neither = fouled(FORWARD, model, 1, 1), fouled(FORWARD, model, 0, 0)
    assert both[FORWARD, "shot_selection"] == pytest.approx(neither[FORWARD, "shot_selection"])
    assert both[FORWARD, "shot_selection"] > 0.3
    assert both[FORWARD, "shot_making"] - neither[FORWARD, "shot_making"] == pytest.approx(2)


def test_a_foul_at_the_rim_costs_its_defender_the_free_throws(model):
    both, neither = (fouled(CENTRE, model, made, made)[15, "rim_protection"] for made in (1, 0))
    assert neither - both == pytest.approx(2 * credit.DEFENDERS_SHARE)


def test_the_rim_is_the_nearest_defenders_unless_another_blocks_the_shot(model):
    def defense(points, **row):
        found = credits(Script().hold(CENTRE, 3).shoot(points, "layup", **row), model)
        return {player: value for (player, part), value in found.items() if part == "rim_protection"}

    assert defense(2)[15] < 0 < defense(0)[15]
    assert defense(0, other_player_id=13) == pytest.approx({13: defense(0)[15]})


def test_a_play_that_is_not_tracked_is_credited_from_the_log(model):
    script = Script().hold(GUARD, 0.2).log("period_start", 0)
    script.period = 2
    found = credits(script.log("shot", WING, "jump_shot", value=3, points=3, other_player_id=GUARD), model)
    assert found[GUARD, "passing"] == pytest.approx(credit.ASSIST_POINTS)
    assert found[WING, "shot_making"] + found[WING, "shot_selection"] == pytest.approx(2.2, abs=0.1)


def test_a_shot_that_the_tracking_stops_short_of_is_not_valued_where_it_stopped(model):
    def selection(x):
        script = Script().stand(GUARD, x, 25).hold(GUARD, 4).cut(8)
        script.log("shot", GUARD, "jump_shot", value=3, points=3).cut(8).change_ends(1).hold(11)
        return credits(script, model)[GUARD, "shot_selection"]

    assert selection(45) == pytest.approx(selection(30))
    assert selection(45) > 0


def test_a_play_whose_ten_are_unknown_is_credited_to_nobody(model):
    script = Script().hold(GUARD, 0.2).log("period_start", 0)
    script.period = 2
    assert (
        credits(script.log("shot", 6, "jump_shot", value=3, points=3), model) == {}
    )  # who made way for him?


def test_a_game_with_no_play_by_play_credits_nobody(model):
    assert credits(Script().hold(GUARD).throw(WING).shoot(3), model, logged=False) == {}


def test_a_star_and_a_stranger_earn_the_same_for_the_same_plays(model):
    game = sample_game(6, 0.52)
    star, stranger = (
        value_added(g, label_game(g), model) for g in (game, substituted(game, CURRY, SUBSTITUTE))
    )
    assert CURRY in star["player_id"].tolist()
    assert stranger["points"].tolist() == star["points"].tolist()
