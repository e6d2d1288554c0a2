"""The tables behind a game's report. The report and the notebook both read them."""

from functools import cached_property

import numpy as np
import pandas as pd

from qball.analysis.scouting.game.runs import find_runs
from qball.analysis.scouting.game.stints import TOTALS, find_stints, player_stints
from qball.analysis.scouting.game.timeline import Timeline
from qball.analysis.season.full_possessions import possessions_and_rows
from qball.analysis.season.game_scores import GameScores
from qball.analysis.season.lineups import lineups
from qball.analysis.season.logged_plays import logged_plays, points_ledger
from qball.analysis.season.value_added import OFFENSE_PARTS, PARTS
from qball.errors import LibraryError
from qball.game import AWAY, HOME, NOBODY, SHOT_ENDINGS, Game, Plays
from qball.readers.log_joins import is_complete

SIDES = (AWAY, HOME)  # as a box score lists them


class GameFacts:
    """Of a game with a play-by-play. With no `scores`, the model's columns are NaN."""

    def __init__(self, game: Game, plays: Plays, scores: GameScores | None) -> None:
        if game.play_by_play is None or game.play_by_play.empty:
            raise LibraryError(f"Game {game.game_id} has no play-by-play, so its points are not known.")
        self.game, self.plays, self.scores = game, plays, scores
        self.log: pd.DataFrame = game.play_by_play
        self.rows = list(self.log.itertuples(index=False))
        self.is_complete = is_complete(self.log)
        self.timeline = Timeline.of(game, self.rows)
        self.lineups = lineups(game, self.rows)
        self.logged = logged_plays(game, plays, scores)
        self._replays = self.logged[["possession_id", "tracked"]].astype(np.int64)

    @cached_property
    def runs(self) -> pd.DataFrame:
        return find_runs(self.timeline)

    @cached_property
    def stints(self) -> pd.DataFrame:
        return find_stints(self.timeline, self.lineups.fives)

    @cached_property
    def player_stints(self) -> pd.DataFrame:
        return player_stints(self.stints)

    @cached_property
    def ledger(self) -> pd.DataFrame:
        """`points_ledger`, by `side` and `period`."""
        return pd.concat(
            {side: points_ledger(self.game, self.logged, side) for side in SIDES}, names=["side"]
        )

    @cached_property
    def misses(self) -> pd.DataFrame:
        """The rows of `logged` whose last attempt a player rebounded, and whether he was a `teammate`.

        As in a box score, a ball that goes out of bounds is nobody's rebound.
        """
        log, logged = self.log, self.logged
        missed = log["kind"].isin(["shot", "free_throw"]) & (log["points"] == 0)
        missed &= (log["detail"] != "technical") & (log["attempt"] == log["attempts"])
        last_miss = np.maximum.accumulate(np.where(missed, np.arange(len(log)), NOBODY))
        rebounds = np.flatnonzero((log["kind"] == "rebound") & (log["player_id"] > 0) & (last_miss >= 0))
        play = np.searchsorted(np.maximum.accumulate(logged["row"]), last_miss[rebounds], "right") - 1
        team_ids = log["team_id"].to_numpy()
        shooting, rebounding = team_ids[last_miss[rebounds]], team_ids[rebounds]
        rows = logged.reindex(play).assign(teammate=shooting == rebounding)
        return rows.assign(side=(shooting == self.game.teams[AWAY].team_id).astype(int))[play >= 0]

    @cached_property
    def four_factors(self) -> pd.DataFrame:
        """By `side`: Dean Oliver's four factors, second chances, and the counts that they come from."""
        log, logged, misses = self.log, self.logged, self.misses
        possessions = possessions_and_rows(self.game, self.plays, log)[0]["team_id"]
        counts = {}
        for side in SIDES:
            team_id = self.game.teams[side].team_id
            own, rebounds = logged[logged["side"] == side], misses.loc[misses["side"] == side, "teammate"]
            shots, again = own[own["ending"].isin(SHOT_ENDINGS)], own[own["second_chance"]]
            throws = log.loc[(log["kind"] == "free_throw") & (log["team_id"] == team_id), "points"]
            counts[side] = {
                "points": self.timeline.points[:, side].sum(),
                "possessions": (possessions == team_id).sum(),
                "shots": len(shots),
                "shots_made": (shots["field_goal_points"] > 0).sum(),
                "threes": (shots["shot_value"] == 3).sum(),
                "threes_made": (shots["field_goal_points"] == 3).sum(),
                "free_throws": len(throws),
                "free_throws_made": throws.sum(),
                "turnovers": (own["ending"] == "turnover").sum(),
                "offensive_rebounds": rebounds.sum(),
                "rebound_chances": len(rebounds),
                "second_chances": len(again),
                "second_chance_points": again["points"].sum(),
            }
        table = pd.DataFrame.from_dict(counts, "index").rename_axis("side")
        over = table.where(table > 0)
        return table.assign(
            points_per_possession=table["points"] / over["possessions"],
            effective_field_goal_rate=(table["shots_made"] + table["threes_made"] / 2) / over["shots"],
            turnover_rate=table["turnovers"] / over["possessions"],
            offensive_rebound_rate=table["offensive_rebounds"] / over["rebound_chances"],
            free_throw_rate=table["free_throws_made"] / over["shots"],
        )

    @cached_property
    def credits(self) -> pd.DataFrame:
        """The rows of `value_added`. It needs `scores`."""
        assert self.scores is not None
        return self.scores.credits.to_pandas()

    @cached_property
    def players(self) -> pd.DataFrame:
        """By `player_id`, the longest on the floor first: `side`, `seconds`, `points`, `plus_minus`, and his
        value added in points: `offense`, `defense` and each of `PARTS`.
        """
        groups = self.player_stints.groupby("player_id")
        totals = groups[TOTALS].sum()
        table = pd.DataFrame({"side": groups["side"].first(), "seconds": totals["seconds"]})
        table["points"] = self.log.groupby("player_id")["points"].sum().reindex(table.index, fill_value=0)
        table["plus_minus"] = totals["points"] - totals["opponent_points"]
        parts = pd.DataFrame(np.nan, table.index, PARTS)
        if self.scores is not None:
            sums = self.credits.groupby(["player_id", "part"])["points"].sum().astype(float).unstack()
            parts[:] = sums.reindex(index=table.index, columns=range(len(PARTS))).fillna(0).to_numpy(float)
        table["offense"] = parts[list(OFFENSE_PARTS)].sum(axis=1, skipna=False)
        table["defense"] = parts.drop(columns=list(OFFENSE_PARTS)).sum(axis=1, skipna=False)
        return table.join(parts).sort_values("seconds", ascending=False, kind="stable")

    def plays_where(self, keep: np.ndarray) -> pd.DataFrame:
        """Rows of `logged`, with only the columns that a figure needs, which is far quicker."""
        return self._replays.take(np.flatnonzero(keep))

    def plays_in(self, spans: pd.DataFrame) -> pd.DataFrame:
        """The rows of `logged` that fall in any of these runs or stints."""
        rows = self.logged["row"].to_numpy()[:, None]
        within = (rows >= spans["first_row"].to_numpy()) & (rows <= spans["last_row"].to_numpy())
        return self.plays_where(within.any(axis=1))

    def credited_plays(self, player_id: int, offense: bool | None = None) -> pd.DataFrame:
        """The rows of `logged` behind a player's value added: on offense, on defense, or at both ends."""
        logged, credits = self.logged, self.credits
        own = credits["player_id"].to_numpy() == player_id
        possession, side = logged["possession_id"].to_numpy(), self.players.at[player_id, "side"]
        named = (logged["player_id"].to_numpy() == player_id) | (
            logged["other_player_id"].to_numpy() == player_id
        )
        keep = np.where(
            possession == NOBODY, named, np.isin(possession, credits["possession_id"].to_numpy()[own])
        )
        return self.plays_where(
            keep if offense is None else keep & ((logged["side"].to_numpy() == side) == offense)
        )


def has_log(game: Game) -> bool:
    return game.play_by_play is not None and not game.play_by_play.empty
