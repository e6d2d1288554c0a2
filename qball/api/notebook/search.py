"""Find's filters as an analyst types them, with names for ids."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from qball import league
from qball.analysis.find.filters import Filter, Role, split_coverages
from qball.analysis.season import Snapshot
from qball.api.notebook import lookup
from qball.api.workspace import Workspace
from qball.library.outcomes import Progress

Who = int | str
Words = str | Iterable[str]
Clock = float | str


@dataclass(frozen=True, kw_only=True)
class Search:
    """`qball.find` describes the fields."""

    game: str | int | None = None
    recent: int | None = None
    team: Who | None = None
    against: Who | None = None
    action: Words = ()
    coverage: Words = ()
    player: Who | None = None
    role: Role = ""
    partner: Who | None = None
    defender: Who | None = None
    shooter: Who | None = None
    matchup: Who | None = None
    on_court: Who | Iterable[Who] = ()
    on_defense: Who | Iterable[Who] = ()
    on_floor: Who | Iterable[Who] = ()
    result: Words = ()
    shot: Words = ()
    zone: Words = ()
    openness: Words = ()
    period: int | Iterable[int] = ()
    clock: tuple[Clock, Clock] = Filter.clock
    shot_clock: tuple[float, float] = Filter.shot_clock
    stretch: tuple[tuple[int, Clock], tuple[int, Clock]] | None = None
    margin: tuple[int, int] = Filter.margin
    second_chance: bool | None = None

    def in_library(self, workspace: Workspace, progress: Progress) -> tuple[Snapshot, Filter]:
        """The games to search, scored, and the filter that this means among their players."""
        game = None if self.game is None else lookup.game_id(self.game)
        if game is None:
            snapshot, players = workspace.snapshot(progress), workspace.library.players()
        else:
            workspace.game_scores(game)
            snapshot, players = workspace.season.snapshot(with_demo=True), {}
        if game or not players:
            players = workspace.library.load(game or league.DEMO_GAME_ID, keyed=True)[0].players

        def team(which: Who | None) -> int | None:
            return None if which is None else lookup.team_id(which, workspace.teams())

        def player(who: Who | None) -> Any:
            where = "in this game" if game else "in the library"
            return None if who is None else lookup.player_key(who, players, where)

        seconds = [
            float(league.elapsed(np.array(period), np.array(lookup.clock_seconds(clock))))
            for period, clock in self.stretch or ()
        ]
        return snapshot, Filter(
            game_id=game,
            recent=self.recent,
            team_id=team(self.team),
            defense_team_id=team(self.against),
            actions=_several(self.action),
            **split_coverages(_several(self.coverage)),
            player_id=player(self.player),
            role=self.role,
            partner_id=player(self.partner),
            defender_id=player(self.defender),
            shooter_id=player(self.shooter),
            matchup_id=player(self.matchup),
            on_court=tuple(map(player, _several(self.on_court))),
            on_defense=tuple(map(player, _several(self.on_defense))),
            on_floor=tuple(map(player, _several(self.on_floor))),
            results=_several(self.result),
            shots=_several(self.shot),
            zones=_several(self.zone),
            openness=_several(self.openness),
            periods=_several(self.period),
            clock=_bounds(map(lookup.clock_seconds, self.clock)),
            shot_clock=_bounds(self.shot_clock),
            stretch=tuple(sorted(seconds)),
            margin=_bounds(self.margin),
            second_chance=self.second_chance,
        )


def _several(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def _bounds(pair: Iterable[Any]) -> tuple[Any, Any]:
    low, high = sorted(pair)
    return low, high
