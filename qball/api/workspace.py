"""A library and a model, as the functions of `qball` use them together."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from qball import league
from qball.analysis.decisions.export import decisions_table, for_export
from qball.analysis.find import ending_value
from qball.analysis.season import Season, Snapshot
from qball.analysis.season.game_scores import GameScores
from qball.analysis.telling import named
from qball.api.tables import rounded, with_names
from qball.game import Game, Player, Plays, Team
from qball.library.files import user_path
from qball.library.outcomes import Progress, no_progress
from qball.library.store import DEMO_GAME_ID, Library
from qball.models.card import Card, read_card

if TYPE_CHECKING:
    from qball.models.model import Model


_INTERNAL_COLUMNS = ["curve", "beats", "q_ball_sum", "team_q_ball_sum"]
_EVENT_COLUMNS = ["event", "handler_id", "screener_id", "coverage", "screener_coverage"]


@dataclass(frozen=True)
class Workspace:
    library: Library
    model_folder: Path | None = None  # by default, the bundle in use
    totals_only: bool = False  # its season is for ratings and team reports, which need a third of the scores

    @classmethod
    def at(cls, library: str | Path | None, model: str | Path | None, totals_only: bool = False) -> Workspace:
        return cls(Library(library), None if model is None else user_path(model), totals_only)

    @property
    def card(self) -> Card:
        return read_card(self.model_folder)

    @property
    def model(self) -> Model:
        from qball.models.bundle import load_model  # torch takes seconds, and labels do not need it

        return load_model(self.model_folder)

    @property
    def season(self) -> Season:
        return _season(self.library.folder, self.card.fingerprint, self.totals_only)

    def game_scores(self, game_id: str) -> GameScores:
        """A game that is not scored yet is scored now, and its scores kept."""
        return self.season.scores(game_id) or self.season.score(game_id, self.model)

    def decisions(self, game: Game, plays: Plays) -> pd.DataFrame:
        """A keyed game's, for export. Where its scores are kept, it needs no model."""
        kept = None if game.game_id == DEMO_GAME_ID else self.season.kept_scores(game.game_id)
        if kept is None:
            return decisions_table(game, plays, self.model)
        return for_export(kept.decisions.to_pandas(), game.game_id, plays)

    def scored_season(
        self, progress: Progress = no_progress, on_damage: Callable[[str], None] = warnings.warn
    ) -> Season:
        """Games not scored before are scored now, and their scores kept."""
        season = self.season
        season.snapshot()  # which finds any kept scores that are damaged
        if season.waiting():
            season.fill(self.model, progress)
        for reason in season.damaged.values():
            on_damage(reason)
        return season

    def snapshot(self, progress: Progress = no_progress) -> Snapshot:
        """Every game with its scores; the demo, in a library with no other."""
        season = self.scored_season(progress)
        if DEMO_GAME_ID in season.snapshot().tables:
            season.score(DEMO_GAME_ID, self.model)
        return season.snapshot()

    def found_table(self, rows: pd.DataFrame, snapshot: Snapshot) -> pd.DataFrame:
        """Rows of `snapshot.possessions` with names, less what only the app's lists and the rankings read.

        Those that `find` found by an event gain its columns.
        """
        if "event_row" in rows:
            events = snapshot.events.iloc[rows["event_row"]].set_axis(rows.index)
            events = events[_EVENT_COLUMNS].assign(event_clock=events["game_clock"].astype(float).round(2))
            rows = pd.concat([rows.drop(columns="event_row"), events], axis=1)
        names, told = self.season.namer(), zip(rows["story"].fillna(""), rows["game_id"], strict=True)
        rows = rows.assign(story=pd.array([named(story, names(game_id)) for story, game_id in told], str))
        rows = rows.assign(value=ending_value(rows)).drop(columns=_INTERNAL_COLUMNS).reset_index(drop=True)
        rows = rounded(rows.astype(dict.fromkeys(rows.select_dtypes("category"), "str")), 4)
        return with_names(rows, self.teams(), self.players())

    def teams(self) -> list[Team]:
        """The NBA's, and any others in the library."""
        stored = {team.team_id: team for info in self.library.games() for team in info.teams}
        return list((league.TEAMS | stored).values())

    def players(self) -> dict[int, Player]:
        """The NBA's, and any others in the library, by `player_key`."""
        known, stored = league.known_players(), self.library.players()
        return known | {key: league.completed(player, known.get(key)) for key, player in stored.items()}

    def warn_of_no_skill(self, consequence: str) -> None:
        if self.card.no_skill:
            warnings.warn(f"{self.card.no_skill} {consequence}", stacklevel=3)


@lru_cache(3)
def _season(folder: Path, fingerprint: str, totals_only: bool) -> Season:
    """Kept between calls: it follows the library by itself."""
    return Season(Library(folder), fingerprint, totals_only)
