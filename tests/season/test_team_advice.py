"""What a team's report concludes from totals that are made up to show one thing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball import league
from qball.analysis.rankings.source import Source
from qball.analysis.scouting.document import plain_text
from qball.analysis.scouting.team.advice import guarding
from qball.analysis.scouting.team.cards import player_card
from qball.analysis.scouting.team.figures import Figures, Scout
from qball.analysis.scouting.team.sentences import opening_sentences
from qball.analysis.scouting.team.shooters import Shooter
from qball.analysis.scouting.team.splits import Split
from qball.analysis.scouting.team.tally import Tally, share
from qball.analysis.scouting.team.totals import Shooting, TeamTotals, Totals
from tests.season.league import CURRY, GSW

SOURCE = Source(40, 0, 4000, "", "")
SCREENS = Split("ball_screen", role="handler", players=(CURRY,))
SNIPER, BRICKLAYER = Shooting(40, 800, 420, 190), Shooting(40, 300, 60, 12)


def tally(plays, points=0.9, earned=None):
    earned = points if earned is None else earned
    sums = (points, points**2 + 1.3, earned, earned**2 + 0.25)
    return Tally(*[plays] * 5, 0, *(plays * each for each in sums))


def scout(own, usual=None, shooting=SNIPER):
    everyone = {Split(): tally(20_000)} | {
        Split(name): tally(2000) for name in ("over", "under", "switch", "trap")
    }
    others = Figures(Totals(SOURCE, list((everyone | (usual or {})).items())), False, True)
    totals = TeamTotals(
        SOURCE, list(own.items()), league.team(GSW), {CURRY: league.known_players()[CURRY]}, []
    )
    return Scout(totals, Figures(totals, True, True, others, GSW), others, {CURRY: shooting})


def advice(usual=None, shooting=SNIPER, **coverages):
    own = {SCREENS._replace(action=name): each for name, each in coverages.items()}
    return plain_text(guarding(scout(own | {SCREENS: tally(500)}, usual, shooting), SCREENS))


def test_the_coverage_that_worked_is_named_and_hedged_where_it_may_be_chance():
    assert "switching has worked best: 0.80" in advice(over=tally(300, 1.1), switch=tally(200, 0.8))
    assert "switching has worked best, though it may be chance" in advice(over=tally(30, 1), switch=tally(25))
    assert "teams most often go over, but there are too few plays" in advice(
        over=tally(300, 1.1), switch=tally(12, 0.2)
    )


def test_a_coverage_gets_no_credit_for_missed_shots_or_for_what_it_allows_everywhere():
    lucky = advice(over=tally(300, 1.1, 1.0), switch=tally(40, 0.7, 1.15))
    usual = advice({Split("trap"): tally(2000, 0.6)}, over=tally(300, 1.0), trap=tally(100, 0.85))
    assert "no coverage has clearly done best" in lucky and "no coverage has clearly done best" in usual


def test_nobody_is_told_to_go_under_a_shooter():
    plays = {"over": tally(300, 1.1), "switch": tally(100, 1.0), "under": tally(100, 0.6)}
    assert "going under has worked" not in advice(**plays) and "never go under" in advice(**plays)
    assert "under" not in advice(shooting=Shooting(30, 450, 170, 58), **plays)  # fair, and not feared
    assert "under" not in advice(shooting=Shooting(22, 160, 68, 28), **plays)  # likewise, on fewer
    assert "going under has worked best" in advice(shooting=BRICKLAYER, **plays)
    assert "go under" not in advice(shooting=BRICKLAYER, over=tally(300, 0.6), under=tally(100, 1.1))


def test_the_opening_names_what_sets_a_team_apart_and_not_what_chance_explains():
    usual = {Split("ball_screen"): tally(10_000), Split("post_up"): tally(2000), Split("cut"): tally(400)}
    own = {Split(): tally(2000), Split("ball_screen"): tally(1000, 1.1), Split("post_up"): tally(400)}
    first, second = map(plain_text, opening_sentences(scout(own | {Split("cut"): tally(9, 2)}, usual))[:2])
    assert first.startswith("Most of all, expect ball screens, in 50% of their plays; and they use")
    assert first.endswith("post-ups more than most: 20%, against the league’s 10%.")
    assert second.endswith("do most damage with ball screens: 1.10 to the league’s 0.90.")


def test_the_opening_says_where_a_team_runs_its_commonest_action_less_than_the_league():
    own = {Split(): tally(2000), Split("ball_screen"): tally(560)}
    first = plain_text(opening_sentences(scout(own, {Split("ball_screen"): tally(10_000)}))[0])
    assert first.endswith("in 28% of their plays, though that is below the league’s 50%.")


@pytest.mark.parametrize(
    ("shooting", "verdict"),
    [
        (Shooting(1, 18, 10, 0), "stay"),  # a shooter's bad night
        (Shooting(1, 4, 1, 1), "unknown"),
        (Shooting(30, 400, 2, 2), "no_three"),  # a centre's two lucky heaves
        (Shooting(30, 290, 25, 10), "close_out"),  # he takes few, and has been making them
        (Shooting(30, 450, 170, 58), "stay"),  # he takes many, at a fair rate
        (Shooting(22, 410, 93, 38), "close_out"),  # a slasher's hot month
        (Shooting(29, 434, 113, 55), "stay"),  # as small a share of his shots, but too many makes for chance
        (Shooting(17, 84, 7, 1), "no_three"),  # a guard who stays inside the arc
        (Shooting(29, 300, 25, 12), "close_out"),  # one who does too, but makes the few that he takes
        (Shooting(12, 48, 18, 9), "unknown"),  # a shooter who seldom plays
        (SNIPER, "stay"),
        (BRICKLAYER, "help"),
    ],
)
def test_whether_to_help_off_a_shooter(shooting, verdict):
    assert Shooter(shooting).verdict == verdict


def test_a_card_says_why_a_good_rate_is_not_enough_to_stay_home():
    card = plain_text(player_card(scout({}, shooting=Shooting(22, 410, 93, 38)), CURRY).verdict)
    assert card.startswith("Help, but get back.")
    assert card.endswith("But they are only 23% of his shots.")


def test_no_sentence_quotes_a_rate_that_rests_on_a_handful_of_threes():
    assert Shooter(Shooting(20, 90, 14, 2)).verdict == "help"
    assert "go under" not in advice(shooting=Shooting(20, 90, 14, 2), over=tally(300))
    assert "you can go under" in advice(shooting=BRICKLAYER, over=tally(300))


@given(st.integers(1, 80), st.integers(1, 12), st.floats(0, 1))
def test_one_more_make_never_lowers_an_open_three_and_few_shots_hardly_move_it(games, a_game, rate):
    threes = games * a_game
    made = int(rate * (threes - 1))
    worse, better = (
        Shooter(Shooting(games, 2 * threes, threes, each)).open_rate for each in (made, made + 1)
    )
    assert 0 < better.value - worse.value < 0.004
    assert worse.low < worse.value < worse.high


@pytest.mark.parametrize("plays", [8, 40, 400])
def test_intervals_hold_the_truth_about_95_times_in_100(plays):
    points = np.random.default_rng(0).choice([0, 1, 2, 3], (2000, plays), p=[0.57, 0.03, 0.29, 0.11])
    means = [
        Tally(plays, known=plays, points=row.sum(), points_squared=row @ row).points_per_play
        for row in points
    ]
    shares = [share(int((row == 3).sum()), plays) for row in points]
    for estimates, truth in ((means, 0.94), (shares, 0.11)):
        assert 0.93 < np.mean([each.low <= truth <= each.high for each in estimates]) < 0.98
