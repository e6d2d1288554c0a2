"""What each round of a benchmark asks about: another game, moment, player and drawing, so none is cached."""

from dataclasses import dataclass
from pathlib import Path

import qball
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.library.store import Library

_PLAYLIST_GAMES = 20  # whose plays each playlist has
_PLAYS_A_GAME = 10


@dataclass(frozen=True)
class Example:
    """A pass in a half-court possession."""

    number: int
    library: Path
    game_id: str
    possession_id: int
    period: int
    clock: float
    team: str
    team_id: int
    player: str
    player_id: int
    receiver: int  # his slot
    playlist_id: int
    scene: qball.SceneView
    drawing: qball.DrawingView

    def game(self) -> qball.GameView:
        """Opened anew, so that it has worked nothing out."""
        return qball.open_game(self.game_id, library=self.library)


def examples(library: Library, count: int) -> list[Example]:
    """It saves a playlist in the library for each."""
    games = library.games()
    longest = max(min(len(info.periods), 4) for info in games)
    ids = [info.game_id for info in games if len(info.periods) >= longest]
    return [_example(library, ids[(1 + number) % len(ids)], number) for number in range(count)]


def _example(library: Library, game_id: str, number: int) -> Example:
    game = qball.open_game(game_id, library=library.folder)
    plays = game.possessions.query("ending == 'shot' and start_clock - end_clock > 12")
    passes = game.decisions[game.decisions["possession_id"].isin(plays["possession_id"])]
    row = passes.query("action == 'pass'").drop_duplicates("possession_id", keep="last").iloc[number]
    scene = game.scene(int(row["period"]), float(row["game_clock"]))
    return Example(
        number=number,
        library=library.folder,
        game_id=game_id,
        possession_id=int(row["possession_id"]),
        period=int(row["period"]),
        clock=float(row["game_clock"]),
        team=row["team"],
        team_id=int(row["team_id"]),
        player=row["player"],
        player_id=int(row["player_id"]),
        receiver=[player.player_id for player in scene.scene.offense].index(row["receiver_id"]),
        playlist_id=_playlist(library, number),
        scene=scene,
        drawing=qball.draw("Pick and roll", library=library.folder).with_clocks(shot_clock=24 - number),
    )


def _playlist(library: Library, number: int) -> int:
    games, entries = library.games(), []
    for info in (games * (number + 1))[number * _PLAYLIST_GAMES :][:_PLAYLIST_GAMES] or games:
        plays = library.table(info.game_id, "possessions")
        entries += [Bookmark.of(info.game_id, plays, index) for index in range(len(plays))[:_PLAYS_A_GAME]]
    return SavedWork(library.folder).add(f"Round {number}", entries).playlist_id
