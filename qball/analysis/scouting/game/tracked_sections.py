"""The sections that come from the tracking, and so need no play-by-play: matchups and decisions."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from qball import league
from qball.analysis.decisions import words as decision_words
from qball.analysis.replay.moments import moment_of
from qball.analysis.review import clear_decisions
from qball.analysis.scouting.document import Column, Figure, Paragraph, Row, Section, Table, Text
from qball.analysis.scouting.game.facts import SIDES, has_log
from qball.analysis.scouting.game.timeline import chance_to_win
from qball.analysis.scouting.game.words import Words, unbroken
from qball.analysis.season.game_scores import GameScores
from qball.analysis.wording import counted
from qball.game import Plays

_LONGEST, _COSTLIEST = 6, 4  # matchups for each team
_DECISIONS = 3  # of each kind, for each team
_DECIDED = 0.995  # chance to win, past which a game has no lessons left


def matchups(plays: Plays, words: Words, intentional: Collection[int]) -> Section:
    """`intentional` are the possessions that ended in a foul given on purpose."""
    pairs = plays.matchups.copy()
    pairs.loc[pairs["possession_id"].isin(intentional), "points"] = 0
    logged = has_log(words.game)
    headings = ("Time", "Shots", "Points") if logged else ("Time", "Shots")
    tables = []
    for side in SIDES:
        groups = pairs[pairs["team_id"] == words.game.teams[side].team_id].groupby(
            ["player_id", "defender_id"]
        )
        totals = groups[["seconds", "points"]].sum().sort_values("seconds", ascending=False)
        shown = totals.index.isin(totals[totals["points"] > 0].nlargest(_COSTLIEST, "points").index)
        shown[:_LONGEST] = True
        rows = [
            [*map(words.name, pair), *_matchup(groups.get_group(pair), words, logged)]
            for pair in totals.index[shown]
        ]
        columns = [Column("Attacker", True), Column("Guarded by", True), *map(Column, headings)]
        tables.append(Table(f"{words.team(side)} attacking", columns, rows))
    note = (
        "The longest matchups in the tracked play, and those with the most points. A shot, and its free "
        "throws, count against the man who was guarding the shooter as it went up; an intentional foul "
        "counts against nobody."
    )
    if pairs.empty:
        return Section("Matchups", [Paragraph("No play is tracked, so the matchups are not known.")])
    return Section("Matchups", [Row(tables), Paragraph(note, is_note=True)])


def _matchup(rows: pd.DataFrame, words: Words, logged: bool) -> list[Text]:
    def figure(text: str, behind: pd.DataFrame) -> Text:
        link = words.link(behind["possession_id"])
        return Figure(text, counted(len(behind), "play"), link=link) if len(behind) else "–"

    time, shots = figure(league.clock_text(rows["seconds"].sum()), rows), rows[rows["shots"] > 0]
    if not logged:
        return [time, figure(str(len(shots)), shots)]
    shots = shots.dropna(subset="points")
    ended = rows[(rows["shots"] > 0) | (rows["points"] > 0)].dropna(subset="points")
    made = figure(f"{shots['shots_made'].sum():.0f} of {len(shots)}", shots)
    return [time, made, figure(f"{ended['points'].sum():.0f}", ended)]


def decisions(plays: Plays, words: Words, scores: GameScores | None) -> Section:
    title = "Decisions worth showing"
    if scores is None:
        return Section(title, [Paragraph("The game is not scored yet, so no decision is judged.")])
    best, costly = worth_showing(scores, plays)
    if best.empty and costly.empty:
        return Section(
            title, [Paragraph("The model calls no tracked decision clearly good or clearly costly.")]
        )
    columns = [Column("When", True), Column("What happened", True), Column("Points")]
    tables = []
    for side in SIDES:
        team_id = words.game.teams[side].team_id
        own = pd.concat([rows[rows["team_id"] == team_id].head(_DECISIONS) for rows in (best, costly)])
        rows = [_decision(decision, plays, words) for decision in own.itertuples()]
        tables.append(Table(f"{words.team(side)} decisions", columns, rows))
    note = (
        f"Of {counted(len(scores.decisions), 'tracked decision')}, each team’s passes and drives that made "
        "the largest advantage, and its choices that gave up most, while the game was in doubt. Points are "
        "expected points, so whether the shot fell makes no difference. Turnovers are under the four "
        "factors."
    )
    return Section(title, [Row(tables), Paragraph(note, is_note=True)])


def worth_showing(scores: GameScores, plays: Plays) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The best decisions and the costliest, each with the largest first."""
    best, costly = (_while_in_doubt(clear_decisions(scores, kind), plays) for kind in ("best", "costliest"))
    # Free throws are worth more than any shot, so drawn fouls would fill the list: a team has its best one.
    is_foul = (best["action"] == "shoot") & (best["free_throws"] > 0)
    best = best[~is_foul | (is_foul.groupby(best["team_id"]).cumsum() == 1)]
    # On a game's last shot the score says what is needed, and expected points know nothing of the score.
    is_last_shot = (costly["period"] >= league.REGULAR_PERIODS) & (
        costly["game_clock"] <= league.SHOT_CLOCK_SECONDS
    )
    return best, costly[~costly["turnover"] & ~is_last_shot]


def _while_in_doubt(decisions: pd.DataFrame, plays: Plays) -> pd.DataFrame:
    """A lead that is not known counts as none."""
    possessions = plays.possessions
    lead = (possessions["home_score"] - possessions["away_score"]).abs().to_numpy(float, na_value=0)
    time = league.elapsed(decisions["period"].to_numpy(), decisions["game_clock"].to_numpy())
    return decisions[chance_to_win(lead[decisions["possession_id"].to_numpy(np.int64)], time) < _DECIDED]


def _decision(decision: Any, plays: Plays, words: Words) -> list[Text]:
    link = moment_of(words.game, plays, decision.possession_id, decision.frame).link()
    what = f"{decision_words.describe_action(decision, words.name)}."
    if is_costly := decision.verdict == "costly":
        rival = decision_words.describe_rival(decision, words.name)
        what += f" {rival}, against {decision_words.credit(decision):.2f}."
    when = unbroken(league.when(decision.period, decision.game_clock))
    gain = Figure(decision_words.gain(decision), link=link, tone="cold" if is_costly else "hot")
    return [Figure(when, link=link), what, gain]
