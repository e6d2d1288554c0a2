"""A library's games with one model's scores, held in memory and kept in step with the library."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from qball.analysis.decisions.words import name_lookup
from qball.analysis.season import circumstances
from qball.analysis.season.cache import ScoreCache
from qball.analysis.season.events import kept_events
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.season.game_scores import GameScores, labelled, score_game
from qball.analysis.telling.phrases import Name
from qball.errors import LibraryError
from qball.game import Player
from qball.library import players_table
from qball.library.outcomes import Progress, no_progress
from qball.library.store import DEMO_GAME_ID, GameInfo, Library

if TYPE_CHECKING:
    from qball.models.model import Model

_SCORED_COLUMNS = ["value", "expected_points", "points_left", "q_ball_sum", "team_q_ball_sum"]
_SCORED_COLUMNS += [*LINEUP, "beats", "intentional", "story", *circumstances.COLUMNS]
_NAMED_GAMES = 64  # a list comes game by game, or else shows a page of 40 rows
_CATEGORIES = ["ending", "shot_type", "zone"]


@dataclass
class _Entry:
    revision: str
    possessions: pa.Table | None  # None where the game turned out to be damaged
    scores: GameScores | None
    events: pa.Table | None = None  # of a game that is not scored


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Some games at one moment. A game that is not scored yet has its possessions, with no values."""

    tables: dict[str, pa.Table]
    scores: dict[str, GameScores] = field(default_factory=dict)
    dates: dict[str, str] = field(default_factory=dict)  # ISO, or "" where unknown
    unscored_events: dict[str, pa.Table] = field(default_factory=dict)

    @cached_property
    def possessions(self) -> pd.DataFrame:
        """`game_id`, then the columns of `GameScores.possessions`, in order of game and of play."""
        whole = pa.concat_tables(self.tables.values(), promote_options="permissive").combine_chunks()
        rows = whole.to_pandas(
            categories=[name for name in _CATEGORIES if name in whole.column_names],
            types_mapper={pa.binary(): pd.ArrowDtype(pa.binary())}.get,
        )
        if not self.scores:
            rows = rows.assign(**dict.fromkeys(_SCORED_COLUMNS, np.nan), curve=None)
        games = np.repeat(np.arange(len(self.tables)), [len(table) for table in self.tables.values()])
        rows.insert(0, "game_id", pd.Categorical.from_codes(games, list(self.tables)))
        return rows

    @cached_property
    def first_rows(self) -> dict[str, int]:
        """The row in `possessions` of each game's first."""
        return dict(zip(self.tables, accumulate(map(len, self.tables.values()), initial=0), strict=False))

    @cached_property
    def events(self) -> pd.DataFrame:
        """`game_id`, `row` (that of its possession in `possessions`), then the columns of `kept_events`."""
        kept = self.unscored_events | {game_id: scored.events for game_id, scored in self.scores.items()}
        tables = [kept[game_id] for game_id in self.tables]
        rows = pa.concat_tables(tables).combine_chunks().to_pandas(split_blocks=True)
        games = np.repeat(np.arange(len(tables)), list(map(len, tables)))
        first_rows = np.array(list(self.first_rows.values()))
        rows.insert(0, "game_id", pd.Categorical.from_codes(games, list(self.tables)))
        rows.insert(1, "row", (first_rows[games] + rows["possession_id"].to_numpy()).astype(np.int32))
        return rows


class Season:
    """Safe to share between threads. Nothing but `score` and `fill` needs the model itself."""

    def __init__(self, library: Library, fingerprint: str, totals_only: bool = False) -> None:
        """With `totals_only`, each game's kept `decisions` and `situations` are left unread."""
        self.library, self.fingerprint = library, fingerprint
        self.damaged: dict[str, str] = {}
        self._cache = ScoreCache(library.folder, fingerprint)
        self._unread = ("decisions", "situations") if totals_only else ()
        self._entries: dict[str, _Entry] = {}
        self._snapshot = Snapshot({})
        self._players: tuple[list[str], dict[int, Player]] = ([], {})
        self._lock = threading.Lock()

    def scores(self, game_id: str) -> GameScores | None:
        """None until the game is scored."""
        return self._entry(self._info(game_id)).scores

    def kept_scores(self, game_id: str) -> GameScores | None:
        """A stored game's, from their file, without holding them in memory."""
        return self._cache.read(self.library.info(game_id))

    def score(self, game_id: str, model: Model, pause: Callable[[], None] = lambda: None) -> GameScores:
        """A game's scores, made now if need be. Where they cannot be written, they are kept in memory."""
        self.scores(game_id)  # reading a game with old labels makes them anew, which changes its revision
        info = self._info(game_id)
        entry = self._entry(info)
        if entry.scores is None:
            scores = score_game(*self.library.load(game_id, keyed=True), model, pause)
            if info is not None and self.library.info(game_id) == info:  # not imported again meanwhile
                with suppress(LibraryError):
                    self._cache.write(info, scores)
            entry.possessions, entry.scores = scores.possessions, scores
        return entry.scores

    def waiting(self) -> list[GameInfo]:
        """The games that are not scored yet. It checks file names, and opens no file."""
        return [info for info in self.library.games() if not self._is_done(info)]

    def unread(self) -> list[GameInfo]:
        """The waiting games that `snapshot` would have to open first."""
        return [info for info in self.waiting() if info.game_id not in self._entries]

    def fill(
        self, model: Model, progress: Progress = no_progress, pause: Callable[[], None] = lambda: None
    ) -> None:
        """Score every game that is waiting, the fullest first. A damaged one is noted in `damaged`."""
        games = sorted(self.library.games(), key=lambda info: -len(info.periods))
        for done, info in enumerate(games, 1):
            pause()
            try:
                self.score(info.game_id, model, pause)
            except LibraryError as error:
                self._give_up(info, error)
            progress(done, len(games), f"Scoring {info.title}")
        self._cache.prune(self.library.games())

    def snapshot(self, with_demo: bool = False) -> Snapshot:
        """The library's games, and the demo if asked for or if there is no other."""
        games = self.library.games()
        entries = {info.game_id: self._entry(info) for info in games}
        if with_demo or not any(entry.possessions for entry in entries.values()):
            entries[DEMO_GAME_ID] = self._entry(None)
        with self._lock:
            for gone in self._entries.keys() - entries.keys() - {DEMO_GAME_ID}:
                del self._entries[gone]
            tables = {game_id: entry.possessions for game_id, entry in entries.items() if entry.possessions}
            if list(map(id, tables.values())) != list(map(id, self._snapshot.tables.values())):
                scores = {game_id: scored for game_id in tables if (scored := entries[game_id].scores)}
                events = {game_id: entries[game_id].events for game_id in tables.keys() - scores.keys()}
                self._snapshot = Snapshot(tables, scores, {info.game_id: info.date for info in games}, events)
            return self._snapshot

    def players(self) -> dict[int, Player]:
        """Everyone in the library, read again only when its games change."""
        revisions = [info.revision for info in self.library.games()]
        if self._players[0] != revisions:
            self._players = (revisions, self.library.players())
        return players_table.applied(self.library.folder, self._players[1])

    def namer(self) -> Callable[[str], Name]:
        """Gives the short names among one game's players, by its id. It reads each game once."""

        @lru_cache(_NAMED_GAMES)
        def names(game_id: str) -> Name:
            if game_id == DEMO_GAME_ID:
                return name_lookup(self.library.load(game_id)[0].players)
            with suppress(LibraryError):
                return name_lookup(self.library.players([self.library.info(game_id)]))
            return name_lookup({})  # it has just been removed

        return names

    def _info(self, game_id: str) -> GameInfo | None:
        return None if game_id == DEMO_GAME_ID else self.library.info(game_id)

    def _entry(self, info: GameInfo | None) -> _Entry:
        game_id, revision = (info.game_id, info.revision) if info else (DEMO_GAME_ID, "")
        with self._lock:
            entry = self._entries.get(game_id)
            if entry is None or entry.revision != revision:
                self.damaged.pop(game_id, None)
                scores = self._cache.read(info, self._unread) if info else None
                entry = self._entries[game_id] = _Entry(revision, scores and scores.possessions, scores)
                try:
                    if scores is None:
                        entry.events = kept_events(self.library.table(game_id, "events", keyed=True))
                        entry.possessions = labelled(self.library.table(game_id, "possessions", keyed=True))
                except LibraryError as error:
                    self.damaged[game_id] = str(error)
            return entry

    def _give_up(self, info: GameInfo, error: LibraryError) -> None:
        self._entry(info).possessions = None
        self.damaged[info.game_id] = str(error)

    def _is_done(self, info: GameInfo) -> bool:
        entry = self._entries.get(info.game_id)
        if entry is None or entry.revision != info.revision:
            return self._cache.path(info).exists()
        return entry.scores is not None or entry.possessions is None
