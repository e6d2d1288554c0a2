"""From a user's files to games: one module for each layout, which is detected from the content."""

from pathlib import Path

from qball.errors import InputError
from qball.game import Game


def read_game(path: str | Path, play_by_play: str | Path | None = None) -> Game:
    """The game in one tracking file, with its play-by-play from a file or a folder of them."""
    # Imported here so that importing `readers.catalogue` does not load NumPy.
    from qball.readers.layouts import read_file
    from qball.readers.pairing import NO_GAME_ID, PlayByPlayFinder, with_play_by_play

    games = [item for item in read_file(Path(path)) if isinstance(item, Game)]
    if len(games) != 1:
        raise InputError(f"{Path(path).name} holds the tracking of {len(games)} games, not of one.")
    game, finder = games[0], PlayByPlayFinder.at(Path(play_by_play)) if play_by_play else PlayByPlayFinder()
    if not game.game_id:
        logs = list(finder.between_teams(game))
        if len(logs) != 1:
            raise InputError(f"{Path(path).name}: {NO_GAME_ID}")
        return with_play_by_play(game, logs[0])
    if play_by_play is None:
        return game
    log = finder.find(game.game_id)
    if log is None:
        raise InputError(f"{Path(play_by_play).name} holds no play-by-play of game {game.game_id}.")
    return with_play_by_play(game, log)
