"""Players as the factor model sees them: where each shoots and catches, and who is like whom.

The model gives a player a strength for every factor, even in places where he has never been. So a name or a
sentence needs both: the model's odds, and his own shots or catches in that place.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from qball.analysis.factors import named_in_order, on_court, surfaces
from qball.analysis.factors.evidence import ENOUGH_FOR_A_SHARE, Events, area_of
from qball.analysis.wording import counted
from qball.errors import InputError
from qball.models.card import PlayerRecord
from qball.models.model import Model
from qball.models.zones import zone_centres

Habit = Literal["shooting", "receiving"]
HABITS: tuple[Habit, ...] = ("shooting", "receiving")
LEAGUE = 0  # the id, and the row, of the league-average player
# With fewer, a player's factors are mostly the prior for his size, and he is not listed as similar to anyone.
ENOUGH = {"shooting": 30, "receiving": 80}  # shots, catches
ENOUGH_IN_AREA = 5  # shots or catches: with fewer in a place, he is not named for it
_ENOUGH_TO_COMPARE = 15  # shots or catches in all
_ZONES_TO_DWELL_IN = 4  # a smaller place is crossed between two frames, so time there cannot be counted
_LEADERS = 5
_NOTABLE_LOG_ODDS = 0.2  # a smaller gap between two players is not mentioned
_STANDARD_ERRORS = 2.75  # the threshold of significance, raised because about thirty places are tested
_POSITIONS = {"Guards": "G", "Forwards": "F", "Centres": "C", "Forwards and centres": "FC"}
_MOSTLY = 0.65  # of an area's shots or catches
_QUICK_FINISH_SHARE = 0.2  # of his shots: when his map misses more than this, the reading says so


@dataclass(frozen=True)
class PlayerFactor:
    name: str
    reading: str
    spots: np.ndarray  # map of L or M
    area: np.ndarray  # (zones,) where its evidence is counted
    leaders: list[tuple[PlayerRecord, float]]  # with `Events.volumes` in the area, largest first
    counts: list[int]  # each leader's shots or catches in the area


class Tendencies:
    """One habit of every player that a model knows: B and L for shooting, P and M for receiving."""

    def __init__(self, model: Model, habit: Habit) -> None:
        tables = model.factor_maps(habit)
        spots = on_court(tables.spots)
        order, regions = zip(*named_in_order(spots), strict=True)
        peaks = spots.max(axis=(1, 2))
        self.habit, self.players = habit, model.card.players
        self.names = [region.name for region in regions]
        self.spots = np.stack([surfaces.shares(spots[k]) for k in order])  # (factors, X, Y), peaking at 1
        self.loadings = (tables.first * peaks[:, None])[list(order)].T  # (players, factors) peak log-odds
        self.areas = [area_of(surface, region) for surface, region in zip(self.spots, regions, strict=True)]
        self.events: Events | None = None
        self.makes: np.ndarray | None = None  # (players, zones)
        if (counts := model.card.zone_counts) and habit == "shooting":
            self.events, self.makes = Events.of(counts, counts.shots, counts.ball_frames), counts.makes.array
        elif counts:
            self.events = Events.of(counts, counts.catches, counts.off_ball_frames)
        self._rows = {player.player_id: row for row, player in enumerate(self.players)}

    def row(self, player_id: int) -> int:
        if player_id not in self._rows:
            raise InputError(f"The model knows no player {player_id}.")
        return self._rows[player_id]

    @cached_property
    def well_known(self) -> np.ndarray:
        """(players,) who has enough data. A model of few games lists its better-known half instead."""
        counts = np.array([p.shots if self.habit == "shooting" else p.catches for p in self.players])
        counts[LEAGUE] = 0
        return counts >= min(ENOUGH[self.habit], np.median(counts[counts > 0]) if counts.any() else 1)

    def surface(self, player_id: int) -> np.ndarray:
        """His own map: what each spot adds to his log-odds."""
        return np.tensordot(self.loadings[self.row(player_id)], self.spots, axes=1)

    def difference(self, player_id: int, other_id: int = LEAGUE) -> np.ndarray:
        """His map less another's, faded out where either has hardly been."""
        gap = self.surface(player_id) - self.surface(other_id)
        if self.events is None:
            return gap
        return gap * np.minimum(*(self.events.presence(self.row(each)) for each in (player_id, other_id)))

    def log_odds_in(self, area: np.ndarray) -> np.ndarray:
        """(players,) the mean of each one's map over an area, less the league's."""
        heights = self.spots[:, *surfaces.cells_at(zone_centres()[area])]
        return (self.loadings - self.loadings[LEAGUE]) @ heights.sum(axis=1) / max(area.sum(), 1)

    def mix(self, player_id: int) -> np.ndarray:
        """(factors,) his log-odds over the league's, where each factor is hottest."""
        return self.loadings[self.row(player_id)] - self.loadings[LEAGUE]

    def counted(self, count: int) -> str:
        """As in "3 shots" or "1 catch"."""
        return counted(int(count), *(("shot", "s") if self.habit == "shooting" else ("catch", "es")))

    def distances(self, player_id: int) -> np.ndarray:
        """(players,) the mean squared gap between his map and each player's."""
        flat = self.spots.reshape(len(self.spots), -1)
        gaps = self.loadings - self.loadings[self.row(player_id)]
        return ((gaps @ (flat @ flat.T / flat.shape[1])) * gaps).sum(axis=1)

    def factors(self) -> list[PlayerFactor]:
        """Figures 5 and 6."""
        found = []
        for name, spots, area, loading in zip(
            self.names, self.spots, self.areas, self.loadings.T, strict=True
        ):
            if self.events is None:
                found.append(
                    PlayerFactor(name, "Nobody is named: the model has no counts.", spots, area, [], [])
                )
                continue
            rows, volumes = self._leaders(self.events, area, loading), self.events.volumes(area)
            leaders = [(self.players[row], float(volumes[row])) for row in rows]
            counts = self.events.inside(area)[rows].tolist()
            found.append(
                PlayerFactor(name, self._who_leads(self.events, area, rows), spots, area, leaders, counts)
            )
        return found

    def _leaders(self, events: Events, area: np.ndarray, loading: np.ndarray) -> list[int]:
        """The rows with the most events there for their time, of those above average by model and counts."""
        volumes = events.volumes(area)
        measures = (loading, self.log_odds_in(area), events.rates(area), events.shares(area), volumes)
        above = np.all([measure > measure[LEAGUE] for measure in measures], axis=0)
        named = above & (events.inside(area) >= ENOUGH_IN_AREA)
        return [row for row in np.argsort(-volumes, kind="stable").tolist() if named[row]][:_LEADERS]

    def _who_leads(self, events: Events, area: np.ndarray, leaders: list[int]) -> str:
        if not leaders:
            return "Nobody stands out here in the training games."
        first, counts = self.players[leaders[0]], events.inside(area)
        total = self.counted(events.counts[leaders[0]].sum())
        said = f"{first.name} had {counts[leaders[0]]} of his {total} here."
        positions = np.array([player.position[:1] for player in self.players])  # the first that each lists
        listed = counts[np.isin(positions, list("GFC"))].sum()
        for who, letters in _POSITIONS.items():
            share = counts[np.isin(positions, list(letters))].sum() / max(listed, 1)
            if listed >= ENOUGH_FOR_A_SHARE and share >= _MOSTLY and positions[leaders[0]] in list(letters):
                return f"{said} {who} have {share:.0%} of the league's."
        return said

    def reading(self, player_id: int, other_id: int = LEAGUE) -> str:
        """A sentence on where his share of shots or catches, and his rate, differ from another's."""
        if self.events is None:
            return "Each map is one part of the model, which has no counts by spot to check it against."
        pair = self.row(player_id), self.row(other_id)
        names = [self.players[row].name if row != LEAGUE else "the league" for row in pair]
        totals = self.events.counts.sum(axis=1)
        for row, name in zip(pair, names, strict=True):
            if totals[row] < _ENOUGH_TO_COMPARE:
                return f"With {self.counted(totals[row])} by {name}, there is too little to compare."
        events = "shots" if self.habit == "shooting" else "catches"
        said = f"{names[0]}'s {events} lean to no place clearly more than {names[1]}'s."
        if region := self._clearest(self.events, *pair, once_there=False):
            his, theirs = self.events.shares(region.holds(zone_centres()))[list(pair)]
            few = f"{theirs:.0%}" if theirs >= 0.01 else "under 1%"
            said = (
                f"{his:.0%} of {names[0]}'s {events} are at the {region.name}, against {few} of {names[1]}'s."
            )
        when, doing = ("With", "shoot") if self.habit == "shooting" else ("Off", "get it")
        who = "he" if other_id == LEAGUE else names[0]  # after two names, "he" could be either
        for word, rows in (("more", pair), ("less", pair[::-1])):
            if region := self._clearest(self.events, *rows, once_there=True):
                return f"{said} {when} the ball at the {region.name}, {who} is {word} likely to {doing}."
        return said

    def _clearest(self, events: Events, row: int, other: int, once_there: bool) -> surfaces.Region | None:
        """Where the counts most clearly put one above the other, if anywhere.

        It compares shares of their events; or, with `once_there`, rates while there, if the model agrees.
        """
        clear = {}
        for region in surfaces.regions():
            area = region.holds(zone_centres())
            trials = (events.frames[:, area] if once_there else events.counts).sum(axis=1)
            excess, log_odds = events.excess(row, other, area, trials), self.log_odds_in(area)
            large = area.sum() >= _ZONES_TO_DWELL_IN
            agrees = not once_there or (large and log_odds[row] - log_odds[other] >= _NOTABLE_LOG_ODDS)
            if agrees and excess >= _STANDARD_ERRORS and events.inside(area)[row] >= ENOUGH_IN_AREA:
                clear[region] = excess
        return max(clear, key=clear.__getitem__, default=None)


def most_like(habits: list[Tendencies], player_id: int, count: int = 5) -> list[PlayerRecord]:
    """The well-known players nearest to him in where they stand, catch and shoot, and how often.

    Nobody, if he has too little data. A model with no counts gives those with the nearest maps.
    """
    row, counted_events = habits[0].row(player_id), [habit.events for habit in habits if habit.events]
    if not counted_events:
        distance = np.sum([habit.distances(player_id) for habit in habits], axis=0)
    elif min(events.counts[row].sum() for events in counted_events) < _ENOUGH_TO_COMPARE:
        return []
    else:
        profiles = np.hstack([events.profiles() for events in counted_events])
        distance = ((profiles - profiles[row]) ** 2).sum(axis=1)
    eligible = np.all([habit.well_known for habit in habits], axis=0)
    eligible[row] = False
    return [habits[0].players[each] for each in np.argsort(distance, kind="stable") if eligible[each]][:count]


def evidence(habits: list[Tendencies], player_id: int) -> str:
    """How much data stands behind a player's maps."""
    row = habits[0].row(player_id)
    player = habits[0].players[row]
    if not player.games:
        return "Not in the training games: these maps are a guess from his position and size"
    totals = {habit.habit: int(habit.events.counts[row].sum()) for habit in habits if habit.events}
    shots = counted(totals.get("shooting", player.shots), "shot") + " (lobs and tips apart)" * (not totals)
    catches = counted(totals.get("receiving", player.catches), "catch", "es")
    said = f"{shots} and {catches} tracked in {counted(player.games, 'game')}"
    # A record counts only the shots with a frame of the ball in hand, and the map is fitted to those.
    if player.shots < (1 - _QUICK_FINISH_SHARE) * totals.get("shooting", 0):
        said += f". His map sees {player.shots} of the shots: lobs and tips are too quick"
    thin = player.shots < ENOUGH["shooting"] or player.catches < ENOUGH["receiving"]
    return said + ". With so few, his maps lean on his position and size" * thin
