"""A game's report: its figures add up, its story follows the rules, and it says what it cannot know."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qball
from benchmarks.box_scores import checks, untracked_game
from qball.analysis.find import Filter, find
from qball.analysis.links import from_query, query_of
from qball.analysis.review import points_account, points_against_expected
from qball.analysis.scouting.document import Figure, plain_text, tables_of
from qball.analysis.scouting.game import game_report
from qball.analysis.scouting.game.facts import SIDES, GameFacts
from qball.analysis.scouting.game.story import story
from qball.analysis.scouting.game.tracked_sections import worth_showing
from qball.analysis.scouting.game.words import Words
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.season.game_scores import score_game
from qball.analysis.season.logged_plays import points_ledger
from qball.figures.report import whole_page
from qball.game import AWAY, HOME, Player
from qball.plays.label import label_game
from tests.plays.scripting import CENTRE, GUARD, TEAMS, WING, Script
from tests.season.league import COARSE, FINE, PLAYS, SUBSTITUTE, SUBSTITUTED, with_gaps

BENCH = 6
UNTRACKED = Script().hold(GUARD, 0.2).label(logged=False)


class Log(Script):
    """A play-by-play with next to no tracking. The home five are 1 to 5, and the away five 11 to 15."""

    def __init__(self):
        super().__init__(lag=0, clock=720.0)
        self.hold(GUARD, 0.2).log("period_start", 0)

    def at(self, period, clock):
        while self.period < period:
            self.clock = 0
            self.log("period_end", 0)
            self.period, self.clock = self.period + 1, 720 if self.period < 4 else 300
            self.log("period_start", 0)
        self.clock = clock
        return self

    def baskets(self, *players, points=2):
        for player in players:
            self.clock -= 20
            self.log("shot", player, "jump_shot", value=max(points, 2), points=points)
        return self

    def sub(self, leaving, coming, **row):
        return self.log("substitution", leaving, other_player_id=coming, **row)

    def over(self, period=4):
        return self.at(period, 0).log("period_end", 0)

    def facts(self, **changes):
        return GameFacts(replace(self.game(), **changes), UNTRACKED, None)


def told(facts):
    return [plain_text(sentence) for sentence in story(facts, Words(facts.game, facts.players.index))]


def test_free_throws_count_for_those_who_were_on_for_the_foul():
    log = Log().at(1, 600).log("foul", 11, "shooting").free_throws(GUARD, 1).sub(WING, BENCH)
    log.log("free_throw", GUARD, "regular", value=1, points=1, attempt=2, attempts=2)
    facts = log.baskets(12).over(1).facts()
    assert facts.players.loc[[WING, BENCH], ["seconds", "plus_minus"]].to_numpy().tolist() == [
        [120, 2],
        [600, -2],
    ]
    assert facts.stints.query("side == @HOME")[["score", "points"]].to_numpy().tolist() == [[0, 2], [2, 0]]


def test_one_who_leaves_only_for_a_free_throw_does_not_end_the_stint():
    log = (
        Log()
        .at(1, 600)
        .log("foul", 11, "shooting")
        .sub(WING, BENCH)
        .free_throws(GUARD, 1, 1)
        .sub(BENCH, WING)
    )
    assert log.over(1).facts().stints.query("side == @HOME")[LINEUP].to_numpy().tolist() == [[1, 2, 3, 4, 5]]


def test_a_player_with_no_entry_in_overtime_is_assumed_or_said_to_be_unknown():
    assumed = Log().at(5, 300).baskets(1, 2, 3, 4).over(5).facts()
    assert (5, CENTRE) in assumed.lineups.assumed
    assert assumed.players.at[CENTRE, "seconds"] == 53 * 60
    unknown = Log().at(5, 300).baskets(1, 2, 3, BENCH).over(5).game()  # did 4 or 5 make way for him?
    page = whole_page(game_report(unknown, UNTRACKED, None), "http://app")
    assert "does not name all five of Home throughout overtime" in page
    assert "1 unknown" in page


def test_after_a_change_that_the_log_omits_only_those_who_appear_again_are_sure():
    facts = Log().baskets(1, 2, 3, 4, 5, BENCH, 1, 2).sub(11, 16).over(1).facts()
    assert facts.lineups.fives[[1, -1], HOME].tolist() == [[1, 2, 3, 4, 5], [0, 0, 1, 2, BENCH]]


def test_a_substitute_whom_the_log_gives_no_id_is_found_in_the_roster():
    log = Log().at(1, 60).sub(WING, 0, description="SUB: Jokic FOR Green").over(1)
    roster = {BENCH: Player(BENCH, "Nikola Jokić", TEAMS[HOME].team_id)}
    assert log.facts(players=roster).players.at[BENCH, "seconds"] == 60


def test_a_run_outlasts_an_answer_but_not_a_gap_in_the_log():
    log = Log().baskets(11, 1, 2, 3, 4, 11, 1, 2, 3, 11, 11).at(2, 720).baskets(11).at(3, 720).baskets(11, 12)
    runs = log.facts().runs[["side", "points", "opponent_points", "score", "opponent_score"]]
    assert runs.to_numpy().tolist() == [[HOME, 14, 2, 0, 2], [AWAY, 10, 0, 4, 14]]
    rows = log.game().play_by_play
    gapped = log.facts(play_by_play=rows[rows["period"] != 2].reset_index(drop=True))
    assert gapped.runs["side"].tolist() == [HOME]
    assert gapped.timeline.points.sum(axis=0).tolist() == [14, 12]


def test_second_chances_follow_any_own_miss_but_rebounds_are_the_players():
    log = Log().baskets(1, points=0).log("rebound", CENTRE).baskets(CENTRE).baskets(11, points=0)
    log.log("rebound", 0, team_id=TEAMS[AWAY].team_id).baskets(12, points=3).baskets(1, points=0).log(
        "rebound", 15
    )
    factors = log.log("turnover", 11, "lost_ball").facts().four_factors.loc[[HOME, AWAY]]
    assert factors["second_chance_points"].tolist() == [2, 3]
    assert factors[["offensive_rebounds", "rebound_chances"]].to_numpy().tolist() == [[1, 2], [0, 0]]
    assert factors["effective_field_goal_rate"].tolist() == pytest.approx([1 / 3, 0.75])
    assert factors["turnover_rate"].tolist() == [0, 0.5]


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.sampled_from(["make", "miss", "foul", "technical", "sub"]), st.booleans()), max_size=25
    )
)
def test_plus_minus_minutes_and_the_ledger_add_up(events):
    log, sixth = Log(), [WING, BENCH]
    for event, away in events:
        shooter, opponent = (11, GUARD) if away else (GUARD, 11)
        if event == "sub":
            log.sub(*sixth)
            sixth.reverse()
        elif event in ("make", "miss"):
            log.baskets(shooter, points=3 * (event == "make"))
        elif event == "foul":
            log.log("foul", opponent, "shooting").free_throws(shooter, 0, 1)
        else:
            log.log("foul", opponent, "technical").free_throws(shooter, 1, detail="technical")
    facts = log.over(1).facts()
    for side in SIDES:
        players, ledger = facts.players[facts.players["side"] == side], facts.ledger.loc[side].sum()
        assert players["plus_minus"].sum() == 5 * (log.score[side] - log.score[1 - side])
        assert players["seconds"].sum() == 5 * 720
        assert ledger["untracked_points"] == facts.logged.query("side == @side")["points"].sum()
        assert ledger["untracked_points"] + ledger["technical_points"] == log.score[side]


@pytest.mark.parametrize(
    ("home_expected", "away_expected", "cause"),
    [(1.0, 1.0, "shot-making"), (2.0, 0.2, "better chances"), (2.0, 2.0, "Away’s misses")],
)
def test_a_lead_is_put_down_to_what_the_expected_points_show(home_expected, away_expected, cause):
    log = Log()
    for turn in range(10):
        log.baskets(GUARD).baskets(11, points=2 * (turn < 2))
    facts = log.over().facts()
    facts.logged["expected_points"] = np.where(facts.logged["side"] == HOME, home_expected, away_expected)
    assert told(facts)[1].startswith(f"Home’s lead came from {cause}: they won the first quarter 20-4,")
    facts.logged.loc[:9, "expected_points"] = np.nan  # with half of it untracked, no cause is claimed
    assert told(facts)[1] == "Home built their lead in the first quarter, 20-4."


def test_a_blowout_is_not_told_by_what_came_after_it_was_decided():
    log = Log().baskets(*[1, 1, 1, 11] * 8).at(4, 300).baskets(1, 2, 3, 4).sub(CENTRE, BENCH)
    first, *rest = told(log.baskets(*[BENCH] * 10).over().facts())
    assert first.endswith(
        "leading by as many as 60. They led by 15 or more from 7:20 left in the first quarter."
    )
    assert not any("20 to 0" in sentence or "28-0" in sentence for sentence in rest)


def test_overtime_names_the_basket_that_forced_it():
    log = Log().baskets(11).at(4, 25).baskets(GUARD).at(5, 100).baskets(WING, points=3).over(5)
    assert told(log.facts())[0] == (
        "Home beat Away 5-2 in overtime. Player 1’s jumper with 0:05 left in the fourth quarter tied it. "
        "Player 2’s three with 1:20 left in overtime put them ahead for good."
    )


def test_a_log_of_one_quarter_claims_no_result():
    game = Log().baskets(1, 1).at(3, 720).baskets(11).over(3).game()
    third = game.play_by_play.query("period == 3").reset_index(drop=True)
    report = game_report(replace(game, play_by_play=third), UNTRACKED, None)
    assert report.subtitle == "After Q3: Home 4, Away 2"
    assert plain_text(report.sentences[0]) == "Over the third quarter, Away outscored Home 2-0."
    assert "covers only the third quarter" in report.notice
    assert "not scored yet" in report.notice


def test_without_a_log_it_has_only_what_tracking_shows(scored):
    game = replace(scored.library.load(COARSE)[0], play_by_play=None)
    report = game_report(game, label_game(game), None)
    assert "no play-by-play" in report.notice
    assert not report.sentences
    assert {column.title for _, table in tables_of(report) for column in table.columns}.isdisjoint({"Points"})


def test_untracked_plays_count_and_are_named(model):
    game = with_gaps(COARSE)
    plays = label_game(game)
    facts = GameFacts(game, plays, score_game(game, plays, model))
    ledger = facts.ledger.sum()
    assert ledger[["tracked_plays", "untracked_plays"]].tolist() == [PLAYS - 2, 2]
    assert ledger["points"] == game.play_by_play["points"].sum() > ledger["tracked_points"]
    assert "on 2 untracked plays" in points_account(ledger)
    score = game_report(game, plays, facts.scores).sentences[0][1]
    assert score.count == f"{PLAYS} plays, 2 untracked"


def test_an_intentional_foul_is_charged_to_no_defender(model):
    allowed = {}
    for description in ("P.FOUL", "Personal Take Foul"):
        script = (
            Script()
            .hold(CENTRE, 3)
            .log("foul", 15, "personal", other_player_id=CENTRE, description=description)
        )
        game = script.whistle().free_throws(CENTRE, 1, 1).game()
        plays = label_game(game)
        scores = score_game(game, plays, model)
        facts = GameFacts(game, plays, scores)
        review = points_against_expected(scores, TEAMS[AWAY].team_id, "player", defending=True)
        matchups = dict(tables_of(game_report(game, plays, scores)))["Home attacking"]
        allowed[description] = (
            review["points"].sum(),
            facts.players.at[15, "defense"] < 0,
            "2" in [plain_text(row[-1]) for row in matchups.rows],
            points_ledger(game, facts.logged, HOME)["intentional_points"].sum(),
            scores.full_possessions["intentional"].to_pylist(),
        )
    assert allowed == {
        "P.FOUL": (2, True, True, 0, [False]),
        "Personal Take Foul": (0, False, False, 2, [True]),
    }


def test_each_figure_opens_as_many_plays_as_it_counts(scored):
    report = game_report(*scored.library.load(FINE), scored.scores(FINE))
    cells = [cell for _, table in tables_of(report) for row in table.rows for cell in row]
    counted = {
        cell for cell in cells if isinstance(cell, Figure) and cell.count.endswith(" plays") and cell.link
    }
    assert len(counted) > 20
    for figure in counted:
        wanted, _ = from_query(Filter, query_of(figure.link))
        assert f"{len(find(scored.snapshot(), wanted))} plays" == figure.count.rpartition(" on ")[2]


def test_the_decisions_shown_are_not_all_fouls_and_spare_the_games_last_shot(scored):
    scores, plays = scored.scores(FINE), scored.library.load(FINE)[1]
    good = {"verdict": "best", "made_advantage": True, "action": "shoot"}
    costly = {"verdict": "costly", "made_advantage": False}
    cases = [
        good | {"advantage": 0.9, "free_throws": 2},
        good | {"advantage": 0.8, "free_throws": 2},
        good | {"advantage": 0.7, "free_throws": 0},
        costly | {"cost": 0.4, "period": 4, "game_clock": 3.5},
        costly | {"cost": 0.3, "period": 4, "game_clock": 60.0},
        costly | {"cost": 0.2, "period": 2, "game_clock": 3.5},
    ]
    first = scores.decisions.to_pylist()[0] | {"turnover": False}
    rows = pa.Table.from_pylist([first | case for case in cases])
    best, worst = worth_showing(replace(scores, decisions=rows), plays)
    assert (best["gain"].tolist(), worst["gain"].tolist()) == ([0.9, 0.7], [-0.3, -0.2])


def test_the_demo_says_that_it_is_scripted_and_names_stay_text(scored):
    demo = qball.report("game", "demo")
    assert demo.document.notice.startswith("Scripted demo")
    assert demo.sentences[0].startswith("In these scripted plays")
    report = qball.report("game", SUBSTITUTED, library=scored.library.folder)
    assert SUBSTITUTE.name in report.tables["Warriors players"]["Player"].tolist()
    assert "<b>O" not in report.html


def test_the_warriors_comeback_at_the_clippers_is_told_from_the_log_alone(real_data):
    facts = GameFacts(*untracked_game(real_data / "play_by_play" / "0021500177.csv"), None)
    sentences = told(facts)
    assert sentences[0].startswith("The Warriors beat the Clippers 124-117, after trailing by 23")
    (stint,) = (each for each in sentences if "won 25 to 8 from 109-99 down" in each)
    assert all(name in stint for name in ("Curry", "Thompson", "Iguodala", "Barnes", "Green"))


@pytest.mark.parametrize(
    "name", ["play_by_play/0021500025.csv", "play_by_play/0021500391.csv", "odd_files/play_by_play_v3.json"]
)
def test_real_logs_add_up_in_overtime_and_in_either_layout(real_data, name):
    facts = GameFacts(*untracked_game(real_data / name), None)
    assert [name for side in SIDES for name, holds in checks(facts, side).items() if not holds] == []


def test_the_notebook_has_the_reports_tables_as_numbers(scored):
    game = qball.open_game(FINE, library=scored.library.folder)
    final = dict(zip(("LAC", "GSW"), game.play_by_play[["home_score", "away_score"]].iloc[-1], strict=True))
    for table in (game.stints, game.periods, game.box_score, game.four_factors, game.logged_plays):
        assert table.groupby("team")["points"].sum().to_dict() == final
    assert game.box_score.set_index("player").at["Klay Thompson", "points"] == 8
    assert game.logged_plays["possession_id"].tolist() == game.possessions["possession_id"].tolist()
    assert game.runs["team"].isin(final).all()


def test_a_winner_who_fell_short_of_his_chances_is_not_said_to_have_shot_better():
    log = Log()
    for turn in range(10):
        log.baskets(GUARD).baskets(11, points=2 * (turn < 2))
    facts = log.over().facts()
    for expected, words in ((1.0, "Home shot better"), (2.6, "both shot poorly, Away worse")):
        facts.logged["expected_points"] = expected
        assert any(words in sentence for sentence in told(facts))
