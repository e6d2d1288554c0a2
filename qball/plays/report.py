"""The quality report of labelling: counts of what was found, matched and left unmatched."""

import numpy as np

from qball.game import Game
from qball.plays.actions import Action
from qball.plays.clock import Clock, timecode
from qball.plays.endings import Ending
from qball.plays.possessions import Possession

_COVERED_SECONDS, _COVERED_OF_SECONDS = 3.0, 4.0


def covered(clock: Clock, period: np.ndarray, game_clock: np.ndarray) -> np.ndarray:
    """Whether 3 of the 4 s before each logged moment are tracked."""
    logged = timecode(period, game_clock)
    return clock.tracked_seconds(logged - _COVERED_OF_SECONDS, logged) >= _COVERED_SECONDS


def quality_report(
    game: Game, clock: Clock, endings: list[Ending], possessions: list[Possession], actions: list[Action]
) -> dict[str, float]:
    """Counts over the tracked periods. `endings` are the logged ones."""
    report = {
        "possessions": len(possessions),
        "possessions_without_result": sum(p.ending.event_number is None for p in possessions),
        "passes": sum(action.name == "pass" for action in actions),
        "shots_found": sum(a.ending is not None and a.ending.is_shot for a in actions),
    }
    if game.play_by_play is not None:
        report |= _match_counts(game, clock, endings) | _points(game, endings, possessions)
    return {name: float(count) for name, count in report.items()}


def _match_counts(game: Game, clock: Clock, endings: list[Ending]) -> dict[str, int]:
    shots = [ending for ending in endings if ending.is_shot]
    tracked = covered(clock, np.array([s.period for s in shots]), np.array([s.game_clock for s in shots]))
    missed = [shot for shot, seen in zip(shots, tracked, strict=True) if seen and not shot.found]
    counts = {
        "shots_logged": len(shots),
        "shots_covered": int(tracked.sum()),
        "shots_unmatched": len(missed),
        "shots_unmatched_off_lineup": sum(
            shot.player_id not in game.tracking.player_ids[max(shot.frame, 0)] for shot in missed
        ),
        "shots_untracked": sum(not (seen or shot.found) for shot, seen in zip(shots, tracked, strict=True)),
    }
    for kind in ("turnover", "foul"):
        counts[f"{kind}s_logged"] = sum(ending.kind == kind for ending in endings)
        counts[f"{kind}s_found"] = sum(ending.kind == kind and ending.found for ending in endings)
    return counts


def _points(game: Game, endings: list[Ending], possessions: list[Possession]) -> dict[str, int]:
    """The scoreboard, and where its points went. Any remainder is an error in the play-by-play."""
    assert game.play_by_play is not None
    log = game.play_by_play
    tracked = np.isin(log["period"].to_numpy(), np.unique(game.tracking.period))
    total = log["home_score"].to_numpy() + log["away_score"].to_numpy()
    board = np.diff(total, prepend=total[:1] - log["points"].to_numpy()[:1])
    technical = tracked & (log["detail"] == "technical").to_numpy(bool)
    kept = int(np.nansum([possession.ending.possession_points for possession in possessions]))
    return {
        "points_on_scoreboard": int(board[tracked].sum()),
        "points_in_possessions": kept,
        "points_untracked": int(sum(ending.points for ending in endings)) - kept,
        "points_technical": int(log["points"].to_numpy()[technical].sum()),
    }
