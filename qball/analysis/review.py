"""A game in review: its clearest decisions, and points scored against points expected."""

from typing import Literal

import pandas as pd

from qball.analysis.decisions import is_open
from qball.analysis.season.game_scores import GameScores
from qball.analysis.wording import counted, signed
from qball.game import SHOT_ENDINGS, Game
from qball.league import period_name, when
from qball.readers.log_joins import is_complete

Kind = Literal["costliest", "best", "missed"]


def clear_decisions(
    scores: GameScores, kind: Kind, team_id: int | None = None, player_id: int | None = None
) -> pd.DataFrame:
    """Rows of `GameScores.decisions`, with the `gain` in expected points. The largest come first.

    costliest   every costly one, turnovers included
    best        those that made an advantage, and were the best choice
    missed      the costly ones that passed up an open teammate
    """
    rows = scores.decisions.to_pandas()
    rows["gain"] = rows["advantage"] if kind == "best" else -rows["cost"]
    keep = _kinds(rows)[kind]
    for name, value in (("team_id", team_id), ("player_id", player_id)):
        if value is not None:
            keep &= rows[name] == value
    return rows[keep].sort_values("gain", ascending=kind != "best", ignore_index=True, kind="stable")


def unjudged_turnovers(game: Game, scores: GameScores, team_id: int) -> str:
    """A sentence on a team's turnovers that its decisions lack; empty where there is none."""
    if game.play_by_play is None:
        return "Turnovers are left out: without play-by-play they can only be guessed."
    log, rows = game.play_by_play, scores.decisions.to_pandas()
    logged = (log["kind"] == "turnover") & (log["team_id"] == team_id)
    logged &= log["period"].isin(set(game.tracking.period.tolist()))
    missing = int(logged.sum() - (rows["turnover"] & (rows["team_id"] == team_id)).sum())
    return f"Left out: {counted(missing, 'turnover')} that the cameras missed." * (missing > 0)


def decision_totals(scores: GameScores, team_id: int) -> pd.DataFrame:
    """By `player_id`, in order of `made`: the count of his `decisions` and of each kind, and their points.

    `made` is what his `best` gained, `turnover_cost` what his `turnovers` lost, and `choice_cost` what his
    other `costly` choices gave up, the `missed` open men among them. They must not be summed: every
    turnover counts, but only the largest advantages, so a sum would put the best playmaker last.
    """
    rows = scores.decisions.to_pandas()
    rows = rows[rows["team_id"] == team_id]
    kinds, turnover = _kinds(rows), rows["turnover"]
    parts = {
        "decisions": 1,
        "best": kinds["best"],
        "made": rows["advantage"].where(kinds["best"], 0),
        "turnovers": turnover,
        "turnover_cost": rows["cost"] * turnover,
        "costly": kinds["costliest"] & ~turnover,
        "missed": kinds["missed"],
        "choice_cost": rows["cost"] * ~turnover,
    }
    totals = pd.DataFrame(parts).groupby(rows["player_id"]).sum()
    return totals.sort_values(["made", "decisions"], ascending=False)


def _kinds(rows: pd.DataFrame) -> dict[str, pd.Series]:
    costly = rows["verdict"] == "costly"
    open_man = (rows["best_other"] == "pass") & is_open(rows["best_other_open_feet"], rows["best_other_spot"])
    return {
        "costliest": costly,
        "best": rows["made_advantage"],
        "missed": costly & ~rows["turnover"] & open_man,
    }


def points_against_expected(
    scores: GameScores, team_id: int, by: Literal["period", "player"], defending: bool = False
) -> pd.DataFrame:
    """A team's `possessions`, `shots`, `points`, `expected_points` and `difference`, by period or player.

    Defending, they are those that it allowed, and a possession goes to the defender nearest its ending.
    Player 0 has the endings that are nobody's. Untracked shots and intentional fouls are left out of both
    sides; `season.logged_plays.points_ledger` counts those.
    """
    rows = scores.possessions.to_pandas().dropna(subset=["points", "expected_points"])
    rows = rows[rows["defense_team_id" if defending else "team_id"] == team_id]
    ran_out = (rows["ending"] == "period_end") & (rows["expected_points"] == 0)  # no play was made
    rows = rows[~rows["intentional"] & ~ran_out]
    key = "period" if by == "period" else "defender_id" if defending else "player_id"
    groups = rows.assign(shots=rows["ending"].isin(SHOT_ENDINGS)).groupby(key)
    table = groups[["shots", "points", "expected_points"]].sum().rename_axis(by)
    table.insert(0, "possessions", groups.size())
    table["difference"] = table["points"] - table["expected_points"]
    return table if by == "period" else table.sort_values("expected_points", ascending=False)


def score_line(game: Game) -> str:
    """As in "Final: Golden State Warriors 124, Los Angeles Clippers 117". The game must have a log."""
    log = game.play_by_play
    assert log is not None
    last = log.iloc[-1]
    period = period_name(last["period"])
    stage = f"After {period}" if last["game_clock"] < 1 else f"At {when(last['period'], last['game_clock'])}"
    if is_complete(log):
        stage = "Final" if period.startswith("Q") else f"Final, {period}"
    scores = zip(game.teams[::-1], (last["away_score"], last["home_score"]), strict=True)
    ahead_first = sorted(scores, key=lambda pair: -pair[1])
    return f"{stage}: {', '.join(f'{team.name} {points}' for team, points in ahead_first)}"


def points_account(total: pd.Series) -> str:
    """The sum of a `points_ledger` in words, as in "114 on 98 tracked plays, against 105.3 expected"."""
    tracked, expected = total["tracked_points"], total["expected_points"]
    plays = {name: int(total[f"{name}_plays"]) for name in ("tracked", "untracked", "intentional")}
    parts = [
        f"{tracked:.0f} on {counted(plays['tracked'], 'tracked play')}, against {expected:.1f} expected "
        f"({signed(tracked - expected, 1)})" * (plays["tracked"] > 0),
        f"{total['untracked_points']:.0f} on {counted(plays['untracked'], 'untracked play')}"
        * bool(plays["untracked"] or total["untracked_points"]),
        f"{total['intentional_points']:.0f} from {counted(plays['intentional'], 'intentional foul')}"
        * (plays["intentional"] > 0),
        f"{total['technical_points']:.0f} from technical free throws" * bool(total["technical_points"]),
    ]
    return "; ".join(filter(None, parts))
