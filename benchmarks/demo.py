"""The demo beside real games: how its players move, what the labeller finds in it, and how long it takes."""

import time

import numpy as np

from benchmarks.common import real_data
from qball import court
from qball.demo import demo_game, playbook, read_playbook, scripted_game, scripted_truth
from qball.game import NOBODY, Game, Plays
from qball.plays.label import label_game
from qball.readers import read_game

SPAN_FRAMES = 5  # 0.2 s at 25 Hz: any shorter, and the cameras' jitter would pass for acceleration
PERCENTILES = (5, 50, 95, 99.9)


def movement(game: Game, plays: Plays) -> dict[str, np.ndarray]:
    """Each measure's samples, over the frames of a 25 Hz game with a handler in the attacked half."""
    tracking, span = game.tracking, SPAN_FRAMES
    frames = np.flatnonzero(plays.handler[span:-span] != NOBODY) + span
    frames = frames[tracking.stretch[frames - span] == tracking.stretch[frames + span]]
    possessions = plays.possessions.iloc[plays.possession[frames]]
    side, turn = possessions["side"].to_numpy(int), possessions["turn"].to_numpy(bool)
    front = court.turned(tracking.ball[frames], turn)[:, 0] < court.HALF_COURT
    frames, side = frames[front], side[front]

    sides = np.column_stack([side, 1 - side])
    before, now, after = (tracking.xy[frames[:, None] + step, sides] @ (1, 1j) for step in (-span, 0, span))
    seconds = (tracking.time[frames + span] - tracking.time[frames - span])[:, None, None] / 2
    speed, acceleration = (
        np.abs(after - before) / (2 * seconds),
        np.abs(after - 2 * now + before) / seconds**2,
    )
    gaps = np.abs(now[:, 0, :, None] - now[:, 1, None]).min(axis=2)
    on_ball = np.arange(5) == plays.handler[frames, None]
    return {
        "attackers' speed, ft/s": speed[:, 0].ravel(),
        "defenders' speed, ft/s": speed[:, 1].ravel(),
        "attackers' acceleration, ft/s²": acceleration[:, 0].ravel(),
        "defenders' acceleration, ft/s²": acceleration[:, 1].ravel(),
        "mean gap between attackers, ft": np.abs(now[:, 0, :, None] - now[:, 0, None]).sum(axis=(1, 2)) / 20,
        "handler's nearest defender, ft": gaps[on_ball],
        "others' nearest defender, ft": gaps[~on_ball],
    }


def compare_movement(real_games: list[Game]) -> None:
    ours = movement(demo_game(), label_game(demo_game()))
    theirs = [movement(game, label_game(game)) for game in real_games]
    print(f"Demo / {len(real_games)} real games, at percentiles {PERCENTILES}, and the ratio of medians")
    for name, samples in ours.items():
        real = np.concatenate([measures[name] for measures in theirs])
        pairs = zip(np.percentile(samples, PERCENTILES), np.percentile(real, PERCENTILES), strict=True)
        cells = "".join(f"{demo:7.1f} /{league:5.1f}" for demo, league in pairs)
        print(f"  {name:32}{cells}{np.median(samples) / np.median(real):8.2f}")


def count_found() -> None:
    truth, same = scripted_truth(playbook()), ["possession_id", "player_id", "action", "receiver_id"]
    for frame_seconds in (0.04, 0.52):
        plays = label_game(scripted_game(playbook(), frame_seconds))
        pairs = truth.merge(plays.actions, on=same)
        gaps = (pairs["time_x"] - pairs["time_y"]).abs()
        print(
            f"At {frame_seconds} s a frame: {len(pairs)} of {len(truth)} passes and shots found, "
            f"{gaps.median():.2f} s off at the median and {gaps.max():.2f} at worst; "
            f"{len(plays.possessions)} possessions for {len(playbook())} plays"
        )


def time_building(reading_seconds: float) -> None:
    for copies in (1, 10):
        start = time.process_time()
        game = scripted_game([play for _ in range(copies) for play in read_playbook()])
        seconds = time.process_time() - start
        print(
            f"Building {copies * len(playbook())} plays ({len(game.tracking)} frames): {seconds:.3f} s, "
            f"beside {reading_seconds:.2f} s to read a real game: {seconds / reading_seconds:.2f}x"
        )


def main() -> None:
    count_found()
    data, start = real_data(), time.process_time()
    games = [read_game(path, data / "play_by_play") for path in sorted((data / "games").iterdir())]
    time_building((time.process_time() - start) / len(games))
    compare_movement(games)


if __name__ == "__main__":
    main()
