"""Does a game's report add up? Its box figures over every real play-by-play, with no help from tracking."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.common import real_data
from qball import league
from qball.analysis.scouting.game.facts import SIDES, GameFacts
from qball.analysis.season.lineups import UNKNOWN
from qball.game import Game, Plays, Tracking
from qball.library.store import DEMO_GAME_ID, Library
from qball.readers.layouts import read_file
from qball.readers.play_by_play import PlayByPlay


def untracked_game(path: Path) -> tuple[Game, Plays]:
    """The game of a play-by-play file, with no frame."""
    (log,) = read_file(path)
    assert isinstance(log, PlayByPlay)
    (away,) = log.team_ids - {log.home_team_id}
    counts, measures = np.zeros(0, np.int32), np.zeros(0)
    tracking = Tracking(
        *(counts, measures, counts, measures, measures, np.zeros(0, bool)),
        *(np.zeros((0, 3)), np.zeros((0, 2, 5), np.int32), np.zeros((0, 2, 5, 2))),
    )
    teams = league.team(log.home_team_id), league.team(away)
    game = Game(log.game_id, "", teams, log.players, tracking, log.table)
    _, demo = Library().load(DEMO_GAME_ID)  # only for the columns of its tables
    return game, replace(demo, possessions=demo.possessions[:0], actions=demo.actions[:0])


def checks(facts: GameFacts, side: int) -> dict[str, bool]:
    """The scorer's own running totals, as in "(Off:2 Def:4)", are the truth for rebounds."""
    log, final = facts.log, facts.timeline.score[-1]
    own, factors = log[log["team_id"] == facts.game.teams[side].team_id], facts.four_factors.loc[side]
    players = facts.players[facts.players["side"] == side]
    rebounds = own["description"].str.extract(r"Off:(\d+)")[0].astype(float).groupby(own["player_id"]).max()
    minutes = 240 + 25 * (log["period"].max() - league.REGULAR_PERIODS)
    shooting = 2 * factors["shots_made"] + factors["threes_made"] + factors["free_throws_made"]
    return {
        "Shots and players' points give the final score": shooting == players["points"].sum() == final[side],
        "Plus-minus sums to five times the margin": players["plus_minus"].sum()
        == 5 * facts.timeline.lead(side)[-1],
        "Minutes sum to 240, and 25 for each overtime": round(players["seconds"].sum() / 60, 3) == minutes,
        "Five are named throughout": UNKNOWN not in facts.lineups.fives[:, side],
        "Offensive rebounds are the scorer's": factors["offensive_rebounds"] == rebounds.sum(),
    }


def main() -> None:
    paths = sorted((real_data() / "play_by_play").glob("*.csv"))
    passed: Counter[str] = Counter()
    assumed = intentional = 0
    for path in paths:
        facts = GameFacts(*untracked_game(path), None)
        away, home = (checks(facts, side) for side in SIDES)
        passed.update({name: int(away[name] and home[name]) for name in away})
        assumed += len(facts.lineups.assumed)
        intentional += facts.logged["intentional"].sum()
    for name, count in passed.items():
        print(f"{name}: {count} of {len(paths)} games")
    print(f"Players assumed from the period before: {assumed}. Intentional fouls: {intentional}")


if __name__ == "__main__":
    main()
