"""Three games made of the scripted plays: one at 25 Hz, and two coarse ones, the last with a substitute."""

from dataclasses import replace

import numpy as np

from qball.game import Player
from qball.library.store import Library
from qball.plays.label import label_game
from tests.files import part, sample_game

FINE, COARSE, SUBSTITUTED = "0029900001", "0029900002", "0029900003"
GSW, LAC = 1610612744, 1610612746
CURRY, THOMPSON, BARNES, GRIFFIN, PAUL = 201939, 202691, 203084, 201933, 101108
SUBSTITUTE = Player(9_000_001, "=Zoë <b>O'Hare", GSW, "99")
PLAYS = 14
CUT_SHORT, LOST = 2, 4  # plays whose ending and whose whole possession `with_gaps` leaves untracked


def substituted(game, leaving, player):
    ids, log = game.tracking.player_ids, game.play_by_play
    return replace(
        game,
        tracking=replace(game.tracking, player_ids=np.where(ids == leaving, player.player_id, ids)),
        players=game.players | {player.player_id: player},
        play_by_play=log.replace(
            {column: {leaving: player.player_id} for column in ("player_id", "other_player_id")}
        ),
    )


def with_gaps(game_id):
    game = sample_game(PLAYS, 0.2, game_id)
    possessions, frames = label_game(game).possessions, np.arange(len(game.tracking))
    starts, ends = possessions["start_frame"], possessions["end_frame"]
    missing = (frames > ends[CUT_SHORT] - 10) & (frames < starts[CUT_SHORT + 1])
    missing |= (frames >= starts[LOST]) & (frames < starts[LOST + 1])
    tracking = replace(game.tracking, stretch=(game.tracking.stretch + np.cumsum(missing)).astype(np.int32))
    return part(replace(game, tracking=tracking), ~missing)


def store(library, game):
    library.update(game.game_id, lambda _: game)


def small_league(folder):
    library = Library(folder)
    store(library, sample_game(PLAYS, 0.04, FINE))
    store(library, sample_game(PLAYS, 0.52, COARSE))
    store(library, substituted(sample_game(PLAYS, 0.52, SUBSTITUTED), CURRY, SUBSTITUTE))
    return library
