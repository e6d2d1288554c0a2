"""The labels against the official records, pooled over games: `python -m benchmarks.labels [EVERY]`.

EVERY takes only each n-th first quarter. The alternative is the rule that the nearest player has the ball.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, replace

import numpy as np
import pandas as pd

from benchmarks.common import real_data
from qball import court
from qball.game import HOLD, NOBODY, SHOOT, Game, Plays, Tracking
from qball.plays.clock import Clock
from qball.plays.label import label_game
from qball.plays.report import covered
from qball.readers import read_game
from qball.scene import BEAT_SECONDS

CHART_FEET = 8.0
SAME_PASS_SECONDS = 0.6
NEAREST_FEET, NEAREST_HEIGHT = 3.0, 10.0

Counts = Counter[str]
# Each line: its name, and the counts to divide.
SHARES = (
    ("Covered shots found, by the right shooter", "covered_found", "covered"),
    ("  of the made", "made_found", "made"),
    ("  of the missed", "missed_found", "missed"),
    ("Assists whose pass is found", "assists_found", "assists"),
    ("  by the nearest-player rule", "nearest_assists", "assists"),
    ("Found shots within 8 ft of the chart", "on_chart", "charted"),
    ("Release on the logged side of the arc", "arc_agrees", "found"),
    ("Turnovers found", "turnovers_found", "turnovers_logged"),
    ("  of the covered", "covered_turnovers_found", "covered_turnovers"),
    ("Fouls with free throws found", "fouls_found", "fouls_logged"),
    ("Found shots also found with no play-by-play", "found_alone", "found"),
    ("  and shots found so that are real", "seen_right", "seen"),
    ("Points in possessions", "points_in_possessions", "points_on_scoreboard"),
    ("  in untracked play", "points_untracked", "points_on_scoreboard"),
    ("  from technical free throws", "points_technical", "points_on_scoreboard"),
    ("  unaccounted for", "points_unaccounted", "points_on_scoreboard"),
    ("Next action: shoot", "shoot", "labelled"),
    ("Next action: pass", "pass", "labelled"),
    ("Next action: hold", "hold", "labelled"),
)


def thinned(game: Game, offset: int = 0) -> Game:
    """A 25 Hz game as the first quarters come: a frame every 0.52 s, and none while the clock is stopped."""
    frames = np.flatnonzero(game.tracking.live)[offset :: round(BEAT_SECONDS * 25)]
    tracking = Tracking(*(getattr(game.tracking, column.name)[frames] for column in fields(Tracking)))
    cut = (np.diff(tracking.stretch) != 0) | (np.diff(tracking.time) > 2 * BEAT_SECONDS)
    return replace(game, tracking=replace(tracking, stretch=np.append(0, np.cumsum(cut)).astype(np.int32)))


def against_the_log(game: Game, plays: Plays, chart: pd.DataFrame) -> Counts:
    assert game.play_by_play is not None
    actions, log = plays.actions, game.play_by_play
    log = log[log["period"].isin(np.unique(game.tracking.period))]
    log = log.assign(
        covered=covered(Clock(game.tracking), log["period"].to_numpy(), log["game_clock"].to_numpy())
    )
    frames = actions["frame"].to_numpy()
    sides = plays.possessions["side"].to_numpy()[actions["possession_id"]]
    before = actions.shift()
    actions = actions.assign(
        handler_id=game.tracking.player_ids[frames, sides, plays.handler[frames]],
        passer_id=before["player_id"].where(
            (before["receiver_id"] == actions["player_id"]).fillna(False)
            & (before["possession_id"] == actions["possession_id"])
        ),
    )
    ends = actions.loc[actions["action"] != "pass", ["event_number", "handler_id", "passer_id", "x", "y"]]
    log = log.merge(ends.dropna(subset="event_number"), on="event_number", how="left")
    log["found"] = (log["handler_id"] == log["player_id"]) | (
        log["handler_id"].notna() & (log["player_id"] == 0)
    )

    shots, turnovers = log[log["kind"] == "shot"], log[(log["kind"] == "turnover") & log["covered"]]
    found, seen = shots[shots["found"]], shots[shots["covered"]]
    assisted = found[(found["points"] > 0) & (found["other_player_id"] > 0)]
    charted = found.merge(
        chart[chart["GAME_ID"] == int(game.game_id)], left_on="event_number", right_on="GAME_EVENT_ID"
    )
    chart_feet = np.hypot(
        court.RIM[0] + charted["LOC_Y"] / 10 - charted["x"],
        court.RIM[1] - charted["LOC_X"] / 10 - charted["y"],
    )
    outside = court.beyond_arc(found[["x", "y"]].to_numpy()) > 0
    counts = {
        "covered": len(seen),
        "covered_found": seen["found"].sum(),
        "made": (seen["points"] > 0).sum(),
        "made_found": seen["found"][seen["points"] > 0].sum(),
        "missed": (seen["points"] == 0).sum(),
        "missed_found": seen["found"][seen["points"] == 0].sum(),
        "found": len(found),
        "arc_agrees": (outside == (found["value"] == 3)).sum(),
        "assists": len(assisted),
        "assists_found": (assisted["passer_id"] == assisted["other_player_id"]).sum(),
        "charted": len(charted),
        "on_chart": (chart_feet <= CHART_FEET).sum(),
        "covered_turnovers": len(turnovers),
        "covered_turnovers_found": turnovers["found"].sum(),
    }
    report = Counter({name: round(count) for name, count in plays.report.items()})
    accounted = sum(report[f"points_{where}"] for where in ("in_possessions", "untracked", "technical"))
    report["points_unaccounted"] = abs(report["points_on_scoreboard"] - accounted)
    report["tracked_seconds"] = round(game.report["tracked_seconds"])
    report.update({name: int(count) for name, count in counts.items()})
    report.update(class_counts(plays))
    return report


def class_counts(plays: Plays) -> Counts:
    counts = np.bincount(plays.next_action[plays.next_action != NOBODY], minlength=HOLD + 1).tolist()
    passes = sum(counts) - counts[SHOOT] - counts[HOLD]
    return Counter({"labelled": sum(counts), "shoot": counts[SHOOT], "pass": passes, "hold": counts[HOLD]})


def nearest_player_rule(game: Game, plays: Plays) -> Counts:
    """Its passes, and its assists when it is handed our shots: the last teammate nearest the ball."""
    assert game.play_by_play is not None
    tracking = game.tracking
    gaps = np.linalg.norm(tracking.xy - tracking.ball[:, None, None, :2], axis=-1).reshape(-1, 10)
    held = np.flatnonzero((gaps.min(axis=1) < NEAREST_FEET) & (tracking.ball[:, 2] < NEAREST_HEIGHT))
    holder = gaps.argmin(axis=1)[held]
    ids = tracking.player_ids.reshape(-1, 10)[held, holder]
    changes = (np.diff(holder) != 0) & (np.diff(holder // 5) == 0) & (np.diff(tracking.stretch[held]) == 0)
    passes = int((changes & tracking.live[held[1:]]).sum())

    shots = plays.actions.merge(game.play_by_play, on="event_number", suffixes=("_found", ""))
    assisted = shots[(shots["kind"] == "shot") & (shots["points"] > 0) & (shots["other_player_id"] > 0)]
    assists = 0
    for shot in assisted.itertuples():
        teammates = holder // 5 == plays.possessions["side"][shot.possession_id]
        before = ids[teammates & (held <= shot.frame) & (ids != shot.player_id)]
        assists += shot.other_player_id in before[-1:]
    return Counter(nearest_passes=passes, nearest_assists=assists)


def without_the_log(game: Game, plays: Plays) -> Counts:
    """Shots found from the ball alone, against those found with the play-by-play, fouled ones included."""
    alone = label_game(replace(game, play_by_play=None))
    seen, logged = (p.actions[~p.actions["action"].isin(["pass", "turnover"])] for p in (alone, plays))
    pairs = seen.merge(logged, on="player_id", suffixes=("_seen", ""))
    pairs = pairs[(pairs["time_seen"] - pairs["time"]).abs() < 1]
    return Counter(
        seen=len(seen),
        seen_right=pairs["frame_seen"].nunique(),
        found_alone=pairs.loc[pairs["action"] != "shooting_foul", "frame"].nunique(),
    )


def after_thinning(game: Game, plays: Plays) -> Counts:
    """How a game's labels at 0.52 s agree with its labels at 25 Hz, frame for frame and pass for pass."""
    coarse_game = thinned(game)
    coarse = label_game(coarse_game)
    frames = np.searchsorted(game.tracking.time, coarse_game.tracking.time)
    fine_passes, coarse_passes = (p.actions[p.actions["action"] == "pass"] for p in (plays, coarse))
    pairs = fine_passes.reset_index().merge(coarse_passes, on=["period", "player_id", "receiver_id"])
    apart = (pairs["game_clock_x"] - pairs["game_clock_y"]).abs()
    survivors = pairs[apart < SAME_PASS_SECONDS].drop_duplicates("index")
    either = (plays.handler[frames] != NOBODY) | (coarse.handler != NOBODY)
    same = either & (plays.handler[frames] == coarse.handler)
    both = same & (plays.next_action[frames] != NOBODY) & (coarse.next_action != NOBODY)
    counts = {
        "fine_passes": len(fine_passes),
        "coarse_passes": len(coarse_passes),
        "survivors": len(survivors),
        "live_passes": game.tracking.live[fine_passes["frame"]].sum(),
        "live_survivors": game.tracking.live[survivors["frame_x"]].sum(),
        "handled": either.sum(),
        "same_handler": same.sum(),
        "both_labelled": both.sum(),
        "same_next_action": (plays.next_action[frames] == coarse.next_action)[both].sum(),
        "same_held_seconds": (np.abs(plays.held_seconds[frames] - coarse.held_seconds) < BEAT_SECONDS / 2)[
            same
        ].sum(),
    }
    thin = {f"thin_{name}": count for name, count in class_counts(coarse).items()}
    return Counter({name: int(count) for name, count in (counts | thin).items()})


def measure(games: Iterable[Game], chart: pd.DataFrame, thin: bool) -> Counts:
    total: Counts = Counter()
    for game in games:
        started = time.process_time()
        plays = label_game(game)
        total.update(games=1, microseconds=round((time.process_time() - started) * 1e6))
        total.update(against_the_log(game, plays, chart))
        total.update(nearest_player_rule(game, plays))
        total.update(without_the_log(game, plays))
        if thin:
            total.update(after_thinning(game, plays))
            points = {name: int(count) for name, count in plays.report.items() if name.startswith("points_")}
            print(
                game.game_id, ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in points.items())
            )
    return total


def show(whole: Counts, quarters: Counts) -> None:
    def line(name: str, cells: Iterable[str]) -> None:
        print(f"{name:<46}" + "".join(f"{cell:>24}" for cell in cells))

    def share(counts: Counts, part: str, of: str) -> str:
        return f"{counts[part] / max(counts[of], 1):.1%} of {counts[of]:,}"

    both = (whole, quarters)
    line("", (f"{whole['games']} games at 25 Hz", f"{quarters['games']} first quarters"))
    for name, part, of in SHARES:
        line(name, (share(counts, part, of) for counts in both))
    line("Passes in 48 tracked minutes", (f"{c['passes'] * 2880 / c['tracked_seconds']:.0f}" for c in both))
    line(
        "  by the nearest-player rule",
        (f"{c['nearest_passes'] * 2880 / c['tracked_seconds']:.0f}" for c in both),
    )
    missed = [(c["assists"] - c["assists_found"]) / (c["assists"] - c["nearest_assists"]) for c in both]
    line("Assists missed, as a ratio to that rule's", (f"{ratio:.2f}" for ratio in missed))
    line("CPU ms to label one", (f"{c['microseconds'] / 1000 / c['games']:.0f}" for c in both))
    print("The whole games again, thinned to 0.52 s:")
    for name, part, of in (
        ("Passes that survive", "survivors", "fine_passes"),
        ("  of those thrown with the clock running", "live_survivors", "live_passes"),
        ("Its passes that are also there at 25 Hz", "survivors", "coarse_passes"),
        ("Same handler, where either has one", "same_handler", "handled"),
        ("Same next action", "same_next_action", "both_labelled"),
        ("Time held within 0.26 s", "same_held_seconds", "same_handler"),
        *((f"Next action: {name}", f"thin_{name}", "thin_labelled") for name in ("shoot", "pass", "hold")),
    ):
        line(name, [share(whole, part, of)])


def main() -> None:
    data, every = real_data(), int(sys.argv[1]) if len(sys.argv) > 1 else 1
    chart, logs = pd.read_csv(data / "shot_chart.csv.xz"), data / "play_by_play"
    whole = (read_game(path, logs) for path in sorted((data / "games").iterdir()))
    quarters = (read_game(path, logs) for path in sorted((data / "quarters").iterdir())[::every])
    show(measure(whole, chart, thin=True), measure(quarters, chart, thin=False))


if __name__ == "__main__":
    main()
