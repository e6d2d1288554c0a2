"""Counts every `Split` of a team's plays at once. A search for each would take seconds.

Each count must equal the length of Find's list for `Split.search`, and a test holds the two together.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from qball.analysis.find.filters import OPEN_FEET
from qball.analysis.scouting.team.splits import THREE_ZONES, Split
from qball.analysis.scouting.team.tally import Tally, tally_of, tally_terms
from qball.analysis.season import Snapshot
from qball.analysis.season.full_possessions import DEFENDERS, LINEUP
from qball.models.zones import zone_centres, zone_of

MAIN_HANDLERS, MAIN_PAIRS, MAIN_LINEUPS = 3, 6, 8  # how many of each are counted, the most used first
Counts = Iterator[tuple[Split, Tally]]
_NO_ROWS = np.zeros(0, np.intp)


class PlayCounter:
    """Some rows of `Snapshot.possessions`, with their events."""

    def __init__(self, snapshot: Snapshot, wanted: np.ndarray) -> None:
        self.plays = plays = snapshot.possessions[wanted]
        self.terms = tally_terms(plays, plays["game_id"].isin(list(snapshot.scores)).to_numpy())
        self.events = events = snapshot.events[wanted[snapshot.events["row"].to_numpy()]]
        self.event_rows = (np.cumsum(wanted) - 1)[events["row"].to_numpy()]  # into `plays`
        three = (plays["shot_value"] == 3).to_numpy()
        self.outcomes = {
            "turnover": (plays["ending"] == "turnover").to_numpy(),
            "any_three": three,
            "layup": plays["shot_type"].isin(["layup", "dunk"]).to_numpy() & ~three,
        }
        self.is_shot = (plays["shot_value"] > 0).to_numpy() & plays["zone"].notna().to_numpy()
        self.is_shot &= (plays["zone"] != "").to_numpy()
        is_open = plays["open_feet"].to_numpy(float) >= OPEN_FEET["wide_open"][0]
        self.is_open_three = self.is_shot & plays["zone"].isin(THREE_ZONES).to_numpy() & is_open

    def as_a_team(self) -> Counts:
        """The splits that name no player."""
        yield Split(), self._tally(slice(None))
        yield Split(ending="shot"), self._tally(self.is_shot)
        yield Split(ending="open_three"), self._tally(self.is_open_three)
        for (zone,), rows in self._of_plays(self.is_shot, "zone"):
            yield Split(ending=zone), self._tally(rows)
        for (action,), rows in self._of_events("event"):
            yield Split(action), self._tally(rows)
        for column in ("coverage", "screener_coverage"):
            for (coverage,), rows in self._of_events(column, screens_only=True):
                yield from self._with_outcomes(Split(coverage), rows)

    def by_player(self) -> Counts:
        for role in ("handler", "screener"):
            for (action, player), rows in self._of_events("event", f"{role}_id"):
                yield Split(action, role=role, players=(player,)), self._tally(rows)
        for players, rows in _largest(
            self._of_events("handler_id", "screener_id", screens_only=True), MAIN_PAIRS
        ):
            yield Split("ball_screen", role="handler", players=players), self._tally(rows)
        yield from self._main_handlers()
        endings = {"": np.ones(len(self.plays), bool), "shot": self.is_shot, "open_three": self.is_open_three}
        endings |= {
            zone: self.is_shot & (self.plays["zone"] == zone).to_numpy() for zone in ("rim", "mid_range")
        }
        for ending, kept in (endings | {"any_three": self.outcomes["any_three"]}).items():
            for players, rows in self._of_plays(kept, "player_id"):
                yield Split(ending=ending, role="shooter", players=players), self._tally(rows)
        fives = self.plays[LINEUP].to_numpy(float)
        for player in np.unique(fives[fives > 0]):
            yield Split(role="floor", players=(int(player),)), self._tally((fives == player).any(axis=1))

    def lineups(self, defense: "PlayCounter") -> Counts:
        """The most used fives, attacking here and defending in `defense`."""
        defending = dict(defense._of_plays(slice(None), *DEFENDERS))
        for five, rows in _largest(self._of_plays(slice(None), *LINEUP), MAIN_LINEUPS):
            yield Split(role="floor", players=five), self._tally(rows)
            yield (
                Split(role="floor", players=five, defending=True),
                defense._tally(defending.get(five, _NO_ROWS)),
            )

    def shots_by_spot(self) -> list[int]:
        """For each of `zone_centres`. Heaves are left out."""
        shots = self.plays[self.is_shot & (self.plays["zone"] != "far").to_numpy()].dropna(subset=["x", "y"])
        spots = zone_of(shots[["x", "y"]].to_numpy(float), (shots["shot_value"] == 3).to_numpy())
        return np.bincount(spots, minlength=len(zone_centres())).tolist()

    def _main_handlers(self) -> Counts:
        handlers = [
            who for who, _ in _largest(self._of_events("handler_id", screens_only=True), MAIN_HANDLERS)
        ]
        finishers = self.plays["player_id"].to_numpy()
        for column in ("coverage", "screener_coverage"):
            for (coverage, player), rows in self._of_events(column, "handler_id", screens_only=True):
                if (player,) in handlers:
                    split = Split(coverage, role="handler", players=(player,))
                    yield from self._with_outcomes(split, rows)
                    yield split._replace(ending="own"), self._tally(rows[finishers[rows] == player])

    def _with_outcomes(self, split: Split, rows: np.ndarray) -> Counts:
        yield split, self._tally(rows)
        for ending, has_it in self.outcomes.items():
            yield split._replace(ending=ending), self._tally(rows[has_it[rows]])

    def _tally(self, rows: np.ndarray | slice) -> Tally:
        return tally_of(self.terms[rows].sum(axis=0))

    def _of_plays(self, kept: np.ndarray | slice, *columns: str) -> list[tuple[tuple, np.ndarray]]:
        return _groups(self.plays[list(columns)][kept], np.arange(len(self.plays))[kept])

    def _of_events(self, *columns: str, screens_only: bool = False) -> list[tuple[tuple, np.ndarray]]:
        kept = (self.events["event"] == "ball_screen").to_numpy() if screens_only else slice(None)
        return _groups(self.events[list(columns)][kept], self.event_rows[kept])


def _groups(keys: pd.DataFrame, rows: np.ndarray) -> list[tuple[tuple, np.ndarray]]:
    """The distinct `rows` of each key. A key with an empty name or an unknown player is left out."""
    groups = []
    for key, places in keys.groupby(list(keys), observed=True).indices.items():
        parts = tuple(part if isinstance(part, str) else int(part) for part in np.array(key, object, ndmin=1))
        if all(parts):
            groups.append((parts, np.unique(rows[places])))
    return groups


def _largest(groups: list[tuple[tuple, np.ndarray]], count: int) -> list[tuple[tuple, np.ndarray]]:
    return sorted(groups, key=lambda group: (-len(group[1]), group[0]))[:count]
