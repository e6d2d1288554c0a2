"""Recognition against people's labels and the NBA's figures: `python -m benchmarks.events`.

The rules' limits were chosen on the tuning games below, and the first column leaves those games out.
Hand-offs have fitted weights, so for that column each game is scored by a fit to the others.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks import events_hand_offs as hand_off_fit
from benchmarks import events_truth as truth
from benchmarks.common import real_data
from benchmarks.labels import thinned
from qball.game import NOBODY, Game, Plays
from qball.library.store import Library
from qball.library.storing import store_game
from qball.plays.endings import logged_endings
from qball.plays.events import EVENTS
from qball.plays.events.tables import recognise_game
from qball.plays.label import label_game
from qball.readers import read_game

# Games by their number in the season. Rates were tuned on every third game at most.
SCREENS_TUNED_ON = {188, 383}
RATES_TUNED_EVERY = 3

SAME_EVENT_SECONDS = 1.0
TIMED_QUARTERS = 20
# Synergy counts only the possessions that a man ends, so these are a looser check than `truth.RATES`.
OTHER_RATES = {
    "off_ball_screen": "off_screen_possessions",
    "isolation": "isolation_possessions",
    "cut": "cut_possessions",
}


def is_tuning_game(game_id: str, labelled: set[str]) -> bool:
    """`labelled` are the games with screens marked. Those left out of that tuning tuned nothing else."""
    number = int(game_id[-4:])
    return number in SCREENS_TUNED_ON if game_id in labelled else number % RATES_TUNED_EVERY == 0


def figures(games: list[truth.Seen], hand_offs: dict[str, float], folder: Path) -> dict[str, str]:
    screens = truth.ball_screens(games, truth.read_labels(folder / "ball_screens.csv"))
    rates, players = truth.player_rates(games), pd.read_csv(folder / "official_players.csv")
    ranks = truth.against_players(rates, players, truth.RATES | OTHER_RATES)
    teams = truth.against_teams(games, pd.read_csv(folder / "official_teams.csv"))
    return {
        "Games": f"{len(games)}",
        "Ball screens, F1 (reach 0.75)": "{f1:.3f} of {labels}".format(**screens),
        "  precision; recall": "{precision:.2f}; {recall:.2f}".format(**screens),
        "Switch or not (0.82)": "{switch:.3f} of {coverages}".format(**screens),
        "Four coverages (0.68)": "{four:.3f} of {coverages}".format(**screens),
        "Hand-offs, F1 (0.86)": "{f1:.3f} of {labels}".format(**hand_offs),
        "  their precision; recall": "{precision:.2f}; {recall:.2f}".format(**hand_offs),
        **{f"Players' rates, {kind} (0.93)": f"{ranks[kind]:.3f} of {len(rates)}" for kind in truth.RATES},
        "Teams' share of transition (0.80)": f"{teams:.3f}",
        **{f"Players' rates, {kind}": f"{ranks[kind]:.3f}" for kind in OTHER_RATES},
    }


def agreement(game: Game, plays: Plays) -> Counter[str]:
    """Counts of a 25 Hz game's events and matchups, of those of its thinned copy, and of those in both."""
    coarse_game = thinned(game)
    coarse = label_game(coarse_game)
    counts: Counter[str] = Counter()
    for kind in EVENTS:
        fine, thin = (each.events[each.events["event"] == kind] for each in (plays, coarse))
        apart = np.abs(fine["time"].to_numpy()[:, None] - thin["time"].to_numpy())
        same_man = fine["player_id"].to_numpy()[:, None] == thin["player_id"].to_numpy()
        rows, columns = truth.nearest_first(np.where(same_man, apart, np.inf), SAME_EVENT_SECONDS)
        counts.update({f"{kind} found": len(fine) + len(thin), f"{kind} same": 2 * len(rows)})
        if kind == "ball_screen":
            same = fine["coverage"].to_numpy()[rows] == thin["coverage"].to_numpy()[columns]
            counts.update({"coverage found": len(rows), "coverage same": int(same.sum())})
    men = plays.defenders[np.searchsorted(game.tracking.time, coarse_game.tracking.time)]
    both = (men != NOBODY) & (coarse.defenders != NOBODY)
    counts.update(
        {"matchups found": int(both.sum()), "matchups same": int((men == coarse.defenders)[both].sum())}
    )
    return counts


def added_share(paths: Iterable[Path], logs: Path) -> float:
    """CPU time to recognise games and encode the two tables, as a share of the rest of their import."""
    importing = recognising = 0.0
    with TemporaryDirectory() as folder:
        library = Library(folder)
        for path in paths:
            start = time.process_time()
            stored = store_game(library, game := read_game(path, logs))
            importing += time.process_time() - start
            _, plays = library.load(stored.game_id)
            logged = logged_endings(game)
            start = time.process_time()
            found = recognise_game(game, plays.possession, plays.handler, plays.possessions, logged)
            for name in ("events", "matchups"):
                pq.write_table(pa.Table.from_pandas(found[name]), pa.BufferOutputStream(), compression="zstd")
            recognising += time.process_time() - start
    return recognising / (importing - recognising)


def labelled(paths: Iterable[Path], logs: Path) -> Iterator[tuple[Game, Plays]]:
    for path in paths:
        game = read_game(path, logs)
        yield game, label_game(game)


def against_truth(games: Iterable[tuple[Game, Plays]], folder: Path) -> None:
    screens, marks = (truth.read_labels(folder / f"{name}.csv") for name in ("ball_screens", "hand_offs"))
    seen, exchanges = [], []
    for game, plays in games:
        seen.append(truth.Seen.of(game, plays.possessions, plays.events))
        if game.game_id in marks["game_id"].to_numpy():
            exchanges.append(hand_off_fit.exchanges_of(game, plays))
    marks, candidates = pd.concat([game.covered(marks) for game in seen]), pd.concat(exchanges)
    refitted = truth.hand_offs(hand_off_fit.found_with_game_left_out(candidates, marks), marks)
    shipped = truth.hand_offs(pd.concat([game.finds("hand_off") for game in seen]), marks)
    left_out = [game for game in seen if not is_tuning_game(game.game_id, set(screens["game_id"]))]
    table = {"Left out of tuning": figures(left_out, refitted, folder), "All": figures(seen, shipped, folder)}
    print(pd.DataFrame(table).to_string())
    print(
        "Hand-offs' weights, fitted to every label:", hand_off_fit.fit(candidates, marks).round(3).to_dict()
    )


def main() -> None:
    data = real_data()
    logs, folder = data / "play_by_play", data / "truth"
    whole, quarters = (sorted((data / name).iterdir()) for name in ("games", "quarters"))
    if folder.is_dir():
        against_truth(labelled(quarters, logs), folder)
    else:
        print(f"No labels in {folder}, so only frame rates and speed are measured.")

    print(f"{len(whole)} games at 25 Hz, and thinned to 0.52 s: the share that both find")
    counts = sum((agreement(game, plays) for game, plays in labelled(whole, logs)), Counter[str]())
    for name in (*EVENTS, "coverage", "matchups"):
        print(f"  {name:18}{counts[f'{name} same'] / counts[f'{name} found']:.2f}")
    print("Recognition adds to an import (at most 25%)")
    print(f"  {'a game at 25 Hz':18}{added_share(whole[:2], logs):.0%}")
    print(f"  {'a first quarter':18}{added_share(quarters[:TIMED_QUARTERS], logs):.0%}")


if __name__ == "__main__":
    main()
