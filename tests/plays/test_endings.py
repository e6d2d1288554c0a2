import numpy as np
import pytest

from qball.game import AWAY, HOLD, HOME, NOBODY, SHOOT
from qball.plays.label import label_game
from qball.plays.rewards import q_ball_rewards
from tests.plays.scripting import CENTRE, FORWARD, GUARD, WING, Script, endings, story


def rewards(plays):
    """Player 1 makes 90% of his free throws, player 2 80%, and so on."""
    return q_ball_rewards(plays.possessions, lambda ids: 1 - ids % 10 / 10).tolist()


def last_choice(plays):
    return plays.next_action[plays.possessions["end_frame"][0]]


@pytest.mark.parametrize(("shooter", "points"), [(GUARD, 3), (FORWARD, 2), (GUARD, 0)])
def test_a_shot_is_worth_what_it_scored(coarse, shooter, points):
    plays = Script().hold(shooter).shoot(points).label(coarse)
    assert endings(plays) == [("shot", shooter, points)]
    assert rewards(plays) == [points]
    assert plays.possessions["defender_id"].item() == shooter + 10


def test_a_make_and_a_miss_are_released_at_the_same_moment(coarse):
    made, missed = (Script().hold(CENTRE).shoot(p, "layup").rebound(CENTRE).label(coarse) for p in (2, 0))
    assert made.actions["time"][0] == missed.actions["time"][0]


@pytest.mark.parametrize("made", [0, 1])
def test_an_and_one_counts_once(coarse, made):
    script = Script(lag=0).hold(FORWARD).shoot(2).whistle().log("foul", 14, "shooting")
    plays = script.log("substitution", 12).free_throws(FORWARD, made).label(coarse)
    assert endings(plays) == [("and_one", FORWARD, 2 + made)]
    assert story(plays) == [("jump_shot", FORWARD)]
    assert rewards(plays) == pytest.approx([2.6])


def test_a_teammate_fouled_on_a_basket_shoots_at_his_own_rate(coarse):
    script = Script(lag=0).hold(GUARD).shoot(3).whistle().log("foul", 15, "personal")
    plays = script.free_throws(CENTRE, 0).label(coarse)
    assert endings(plays) == [("and_one", GUARD, 3)]
    assert rewards(plays) == pytest.approx([3.5])


@pytest.mark.parametrize(
    ("foul", "detail", "made"),
    [("flagrant", "flagrant", (1, 1)), ("clear_path", "clear_path", (0, 1)), ("personal", "regular", (1,))],
    ids=["flagrant", "clear_path", "away_from_the_play"],
)
def test_a_possession_goes_on_after_a_trip_that_keeps_the_ball(coarse, foul, detail, made):
    script = Script().hold(WING, 3).whistle().log("foul", 12, foul).free_throws(WING, *made, detail=detail)
    plays = script.cut().hold(GUARD).throw(FORWARD).shoot(2).label(coarse)
    assert endings(plays) == [("shot", FORWARD, 2 + sum(made))]
    assert story(plays) == [("shooting_foul", WING), ("pass", GUARD, FORWARD), ("jump_shot", FORWARD)]
    assert plays.actions["points"].tolist() == [sum(made), 0, 2]
    assert rewards(plays) == pytest.approx([2 + 0.8 * len(made)])
    assert plays.possessions[["home_score", "free_throws_made"]].to_numpy().tolist() == [[0, sum(made)]]
    assert plays.report["points_in_possessions"] == plays.report["points_on_scoreboard"]


def test_each_trip_of_one_possession_pays_its_own_shooter(coarse):
    script = Script()
    for player in (GUARD, CENTRE):
        script.hold(GUARD, 3).whistle().log("foul", 12, "personal").free_throws(player, 1).cut()
    plays = script.hold(WING, 3).whistle().log("turnover", WING, "other").label(coarse)
    assert endings(plays) == [("turnover", WING, 2)]
    assert rewards(plays) == pytest.approx([0.9 + 0.5 - 0.5])


def test_a_flagrant_foul_ends_the_possession_if_the_other_team_has_the_ball_next(coarse):
    script = Script().hold(WING, 3).whistle().log("foul", 12, "flagrant")
    plays = (
        script.free_throws(WING, 1, 1, detail="flagrant").change_ends(AWAY).hold(11, 4).shoot(3).label(coarse)
    )
    assert endings(plays) == [("foul", WING, 2), ("shot", 11, 3)]


@pytest.mark.parametrize(
    ("shot_clock", "sides"),
    [
        (lambda clock: clock - 576, [HOME]),
        (lambda clock: clock * np.nan, [HOME]),
        (lambda clock: np.where(clock > 595, clock - 576, clock - 571), [HOME, AWAY, HOME]),
    ],
    ids=["running_on", "off", "reset"],
)
def test_a_fight_for_the_ball_changes_possession_only_if_the_shot_clock_is_reset(coarse, shot_clock, sides):
    script = Script().hold(GUARD, 4).throw(15, hold=4).throw(CENTRE).shoot(2, "layup")
    assert label_game(script.game(coarse, shot_clock=shot_clock)).possessions["side"].tolist() == sides


def test_an_untracked_ending_entered_late_does_not_split_the_next_possession(coarse):
    script = Script(lag=0).hold(GUARD, 4).cut(3).line_up(AWAY, True).hold(11, 7)
    script.log("shot", CENTRE, "layup", value=2).throw(12, hold=3).shoot(3)
    assert endings(script.label(coarse)) == [("shot", CENTRE, 0), ("shot", 12, 3)]


def test_a_fouled_shot_is_a_shot_worth_its_free_throws(coarse):
    script = Script().hold(WING).go_up().fly((12.0, 32.0, 13.0), 0.5).whistle().log("foul", 12, "shooting")
    plays = script.free_throws(WING, 1, 0, 1).label(coarse)
    assert endings(plays) == [("foul", WING, 2)]
    assert story(plays) == [("shooting_foul", WING)]
    assert (last_choice(plays), rewards(plays)) == (SHOOT, pytest.approx([2.4]))


def test_a_foul_in_the_bonus_away_from_the_ball_pays_the_man_fouled(coarse):
    plays = (
        Script().hold(GUARD, 3).whistle().log("foul", 15, "personal").free_throws(CENTRE, 0, 1).label(coarse)
    )
    assert endings(plays) == [("foul", CENTRE, 1)]
    assert (last_choice(plays), rewards(plays)) == (HOLD, [1.0])
    assert not plays.actions["on_ball"].item()


@pytest.mark.parametrize("order", [1, -1])
def test_an_offensive_foul_is_one_turnover(coarse, order):
    script = Script().hold(GUARD, 3).whistle()
    for kind, detail in [("foul", "offensive"), ("turnover", "offensive_foul")][::order]:
        script.log(kind, GUARD, detail)
    plays = script.label(coarse)
    assert (endings(plays), rewards(plays)) == ([("turnover", GUARD, 0)], [-0.5])
    assert plays.report["turnovers_logged"] == 1
    assert plays.possessions["event_number"].item() == (2 if order == 1 else 1)


def test_the_end_of_a_period_is_worth_nothing(coarse):
    plays = Script(clock=4).hold(GUARD, 4).log("period_end", 0).label(coarse)
    assert (endings(plays), rewards(plays)) == ([("period_end", 0, 0)], [0])


def test_timeouts_common_fouls_and_gaps_only_interrupt(coarse):
    script = Script().hold(GUARD).whistle().log("timeout", GUARD).cut().hold(WING).whistle()
    script.log("foul", 12, "personal").log("foul", 13, "technical").free_throws(GUARD, 1, detail="technical")
    game = script.cut().hold(GUARD).cut(8).hold(FORWARD).shoot(2).game(coarse)
    plays = label_game(game)
    assert endings(plays) == [("shot", FORWARD, 2)]
    assert story(plays) == [("jump_shot", FORWARD)]  # no pass is made up across a gap
    assert set(game.tracking.stretch[plays.possession == 0]) == {0, 1, 2, 3}
    assert set(plays.possession[~game.tracking.live]) <= {NOBODY}
    before_gap = np.flatnonzero(game.tracking.stretch == 2)[-1]
    assert (plays.handler[before_gap], plays.next_action[before_gap]) == (0, NOBODY)
    assert [
        plays.report[f"points_{where}"] for where in ("on_scoreboard", "in_possessions", "technical")
    ] == [3, 2, 1]


def test_a_shot_lost_in_a_gap_still_gives_its_possession_the_points(coarse):
    script = Script().hold(GUARD, 4).cut(6).log("shot", GUARD, "jump_shot", value=3, points=3).cut(5)
    script.log("shot", 12, "layup", value=2, points=2).cut(9)
    plays = script.hold(WING).shoot(0).label(coarse)
    assert endings(plays) == [("shot", GUARD, 3), ("shot", WING, 0)]
    assert story(plays) == [("jump_shot", WING)]
    assert (plays.report["shots_untracked"], plays.report["points_untracked"]) == (2, 2)
    assert plays.possessions[["home_score", "away_score"]].to_numpy().tolist() == [[0, 0], [3, 2]]


def test_an_offensive_rebound_starts_another_possession(coarse):
    plays = Script().hold(GUARD).shoot(0).rebound(CENTRE).throw(WING).shoot(3).label(coarse)
    assert endings(plays) == [("shot", GUARD, 0), ("shot", WING, 3)]
    assert story(plays) == [("jump_shot", GUARD), ("pass", CENTRE, WING), ("jump_shot", WING)]


def test_without_a_play_by_play_shots_are_found_and_results_unknown(coarse):
    script = (
        Script().hold(GUARD).shoot(0).rebound(CENTRE).shoot(2).change_ends(AWAY).hold(11).throw(1, hold=3)
    )
    plays = script.change_ends(HOME).hold(FORWARD).shoot(2).label(coarse, logged=False)
    assert [ending[:2] for ending in endings(plays)] == [
        ("shot", 1),
        ("shot", 5),
        ("turnover", 11),
        ("shot", 4),
    ]
    assert plays.possessions["shot_type"].tolist() == ["jump_shot", "layup", "", "jump_shot"]
    assert plays.possessions["shot_value"].tolist() == [3, 2, 0, 2]
    assert plays.possessions["points"].isna().all()
    assert np.isnan(rewards(plays)).all()


def test_results_are_unknown_past_the_end_of_a_short_play_by_play(coarse):
    script = Script().hold(GUARD).shoot(3).change_ends(AWAY).hold(11, 6).shoot(3)
    script.rows.pop()
    plays = script.label(coarse)
    assert story(plays) == [("jump_shot", GUARD), ("jump_shot", 11)]
    assert plays.possessions["points"].isna().tolist() == [False, True]
