"""The teams' totals that a model bundle carries, in a file of their own that only Scout reads."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import msgspec

from qball.analysis.scouting.team.totals import (
    Shooting,
    TeamTotals,
    Totals,
    games_by_team,
    league_totals,
    shooting_totals,
    team_totals,
)
from qball.analysis.season import Snapshot
from qball.analysis.season.game_scores import GameScores
from qball.errors import ModelError
from qball.library.files import write_atomically
from qball.library.store import Library
from qball.models.card import Card, read_card
from qball.paths import ASSETS, model_folder

FORMAT = 1
TOTALS_FILE = "scouting.json"


class _Header(msgspec.Struct, frozen=True):
    format: int
    fingerprint: str  # of the weights that they were scored with


class CarriedTotals(_Header, frozen=True):
    """Sums only, and no row of any play."""

    teams: dict[int, TeamTotals]  # of the training games
    league: Totals | None  # None where those are too few to be a league
    shooting: dict[int, Shooting]  # of every game: it needs no model, so none is held out
    shooting_games: list[str]


def carried_totals(library: Library, scores: Mapping[str, GameScores], card: Card) -> CarriedTotals:
    """For the bundle of `card`, from its scores of the library's games."""
    games = [info for info in library.games() if info.game_id in scores]
    training = [info for info in games if card.games.get(info.game_id) == "train"]
    snapshot = Snapshot({game_id: scored.possessions for game_id, scored in scores.items()}, dict(scores))
    teams = {
        team_id: team_totals(snapshot, team, own, library.players(own))
        for team_id, (team, own) in sorted(games_by_team(training).items())
    }
    league = league_totals(snapshot, training) if training else None
    shooting = shooting_totals([scores[info.game_id] for info in games])
    return CarriedTotals(FORMAT, card.fingerprint, teams, league, shooting, [info.game_id for info in games])


def write_totals(totals: CarriedTotals, folder: Path) -> None:
    write_atomically(folder / TOTALS_FILE, msgspec.json.encode(totals))


def read_totals(folder: Path | None = None) -> CarriedTotals:
    """Those of the bundle in `folder`, by default the one in use. One that has none borrows the shipped."""
    folder = folder or model_folder()
    own = _read(folder) if (folder / TOTALS_FILE).exists() else None
    # An older Q-Ball that trains into this folder leaves the last model's totals behind.
    return own if own and own.fingerprint == read_card(folder).fingerprint else shipped_totals()


def shipped_totals() -> CarriedTotals:
    return _read(ASSETS / "model")


def _read(folder: Path) -> CarriedTotals:
    path = folder / TOTALS_FILE
    try:
        return _decode(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise ModelError(f"The team totals in {path} cannot be read: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ModelError(
            f"The team totals in {path} are damaged: {error}. Delete them, or retrain."
        ) from None


@lru_cache(2)
def _decode(path: Path, modified: int) -> CarriedTotals:
    content = path.read_bytes()
    if msgspec.json.decode(content, type=_Header).format > FORMAT:
        raise ModelError(f"The team totals in {path} are from a newer Q-Ball: upgrade to use them.")
    return msgspec.json.decode(content, type=CarriedTotals)
