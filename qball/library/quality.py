"""A game's quality report, in words."""

from collections.abc import Mapping

from qball.library.stored import GameInfo

_READING = {
    "frames_read": "Frames in the file",
    "frames_repeated": "Repeats, counted once",
    "frames": "Frames kept",
    "frames_dead": "Kept, with the clock stopped",
    "frames_bridged": "Kept, with a short gap bridged",
    "frames_clock_repaired": "Kept, with a wild game clock repaired",
    "frames_shot_clock_unknown": "Kept, with the shot clock off or unknown",
    "frames_shot_clock_stuck": "Of those, with the shot clock stuck",
    "frames_without_ten_players": "Dropped: not five players a side",
    "frames_without_ball": "Dropped: no ball",
    "frames_without_clock": "Dropped: no period or clock",
    "stretches": "Unbroken stretches",
    "jumps_cut": "Cuts at an impossible jump",
}
_PLAYS = {
    "possessions": "Possessions",
    "possessions_without_result": "Of those, with no known result",
    "passes": "Passes found",
    "shots_found": "Shots found",
    "shots_logged": "Shots in the play-by-play",
    "shots_untracked": "Of those, not tracked",
    "shots_unmatched": "Of those, tracked but unmatched",
    "shots_unmatched_off_lineup": "Unmatched: shooter not on court",
    "turnovers_found": "Turnovers found",
    "turnovers_logged": "Turnovers in the play-by-play",
    "fouls_found": "Free-throw fouls found",
    "fouls_logged": "Free-throw fouls in the play-by-play",
    "points_on_scoreboard": "Points on the scoreboard",
    "points_in_possessions": "Of those, in possessions",
    "points_untracked": "Of those, in untracked play",
    "points_technical": "Of those, from technicals",
    "play_by_play_lag_seconds": "Scorer's lag, in seconds",
}


def rate(info: GameInfo) -> str:
    """The frame rate, as in "25 Hz" or "0.52 s"."""
    return f"{1 / info.frame_seconds:.0f} Hz" if info.frame_seconds < 0.25 else f"{info.frame_seconds:.2g} s"


def minutes(seconds: float) -> str:
    return "{}:{:02d}".format(*divmod(round(seconds), 60))


def summary(info: GameInfo) -> str:
    """How far the game can be trusted, in a sentence or two."""
    whole = info.tracked_seconds + (info.reading_report.get("untracked_seconds") or 0)
    periods = "period" if len(info.periods) == 1 else f"{len(info.periods)} periods"
    tracked = f"{info.tracked_seconds / whole:.0%} of the clock of its {periods} is tracked"
    if not info.has_play_by_play:
        return (
            f"{tracked}. With no play-by-play, its results are unknown, and it is not ranked or trained on."
        )
    found, logged = (info.labels_report.get(name) or 0 for name in ("shots_found", "shots_logged"))
    return f"{tracked}, and {found:.0f} of the scorer's {logged:.0f} shots were found."


def quality_report(info: GameInfo) -> dict[str, dict[str, str]]:
    """What was kept, dropped, untracked and unmatched: headings, each with its lines."""
    tracking = {
        "Periods": ", ".join(map(str, info.periods)),
        "Frame rate": rate(info),
        "Game clock tracked": minutes(info.tracked_seconds),
        "Untracked in those periods": minutes(info.reading_report.get("untracked_seconds") or 0),
    }
    plays = {"Play-by-play": "yes" if info.has_play_by_play else "none"}
    return {
        "Tracking": tracking | _lines(info.reading_report, _READING),
        "Plays": plays | _lines(info.labels_report, _PLAYS),
    }


def _lines(report: Mapping[str, float | None], labels: Mapping[str, str]) -> dict[str, str]:
    found = {label: report.get(name) for name, label in labels.items()}
    return {
        label: f"{value:,.{0 if value == int(value) else 2}f}"
        for label, value in found.items()
        if value is not None
    }
