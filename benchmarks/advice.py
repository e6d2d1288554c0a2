"""How often the model in use blames a pass or an assist, what it calls best, and what a fresh clock does.

`python -m benchmarks.advice [validation|test]` runs on the library's games of that role, by default the
validation games. Games that the model does not list count as test games.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from qball.analysis.decisions import judge
from qball.game import HOLD, NOBODY, SHOOT, Game, Plays
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.plays.choices import find_choices
from qball.plays.scenes import scenes_at
from qball.scene import Scenes

_SCENES_A_GAME = 400


def decisions_with_assists(game: Game, plays: Plays, model: Model) -> pd.DataFrame:
    """With `assist`: the possession's last pass, where the log credits that passer on that basket."""
    choices = find_choices(game, plays)
    scenes = scenes_at(game, plays, choices.frames)
    rows = judge(choices, choices.frames, scenes, model.score(scenes))
    assert game.play_by_play is not None
    credited = game.play_by_play.groupby("event_number")["other_player_id"].first()
    made = plays.possessions[plays.possessions["field_goal_points"] > 0]
    last = plays.actions[plays.actions["action"] == "pass"].groupby("possession_id").tail(1)
    assists = (last["player_id"] == last["possession_id"].map(made["event_number"].map(credited))) & (
        last["receiver_id"] == last["possession_id"].map(made["player_id"])
    )
    frames = last.loc[assists.fillna(False).astype(bool), "frame"]
    return rows.assign(assist=rows["release_frame"].isin(frames) & (rows["action"] == "pass"))


def real_scenes(game: Game, plays: Plays, count: int = _SCENES_A_GAME) -> Scenes:
    held = np.flatnonzero(plays.handler != NOBODY)
    return scenes_at(game, plays, held[:: max(len(held) // count, 1)])


def with_shot_clock(scenes: Scenes, seconds: float) -> Scenes:
    return replace(scenes, shot_clock=np.full(len(scenes), seconds, np.float32))


def main(role: str = "validation") -> None:
    model, library = load_model(), Library()
    games = [
        g for g in library.games() if g.has_play_by_play and model.card.games.get(g.game_id, "test") == role
    ]
    if not games:
        print(f"Skipped: the library has no {role} games. Import the real data first.")
        return
    parts = [
        (decisions_with_assists(*loaded, model), real_scenes(*loaded))
        for loaded in (library.load(info.game_id) for info in games)
    ]
    rows, scenes = pd.concat([part[0] for part in parts]), Scenes.join([part[1] for part in parts])
    rows["costly"], whole_games = rows["verdict"] == "costly", sum(len(g.periods) for g in games) / 4
    passes, shots = (rows[rows["action"] == action] for action in ("pass", "shoot"))
    assists = passes[passes["assist"]]
    blamed = passes[passes["costly"] & ~passes["turnover"]]
    print(f"{len(games)} {role} games; the allowance is {model.card.shot_allowance:.3f} points")
    print(f"Passes that are costly: {passes['costly'].mean():.1%} of {len(passes):,}")
    print(f"  because they were lost: {passes['turnover'].mean():.1%}")
    rivals = passes.loc[passes["costly"], "best_other"]
    print(f"  of the costly, with the shot as best other: {(rivals == 'shoot').mean():.1%}")
    print(
        f"  of those not lost, told to shoot: {(blamed['best_other'] == 'shoot').mean():.1%} of {len(blamed)}"
    )
    print(f"Assists that are costly: {assists['costly'].mean():.1%} of {len(assists):,}")
    print(f"Shots that are costly: {shots['costly'].mean():.1%} of {len(shots):,}")
    counts = [rows["turnover"], rows["costly"] & ~rows["turnover"], rows["made_advantage"]]
    print(
        "In 48 minutes: {:.0f} turnovers, {:.0f} other costly, {:.0f} advantages".format(
            *np.sum(counts, 1) / whole_games
        )
    )

    for title, batch in (("as played", scenes), ("with 0.8 s left", with_shot_clock(scenes, 0.8))):
        scores = model.score(batch)
        clear, best = scores.best_is_clear, scores.best_option
        lowest = clear & (best == scores.option_points.argmin(axis=1))
        late_hold = clear & (best == HOLD) & (scores.seconds_left <= 1)
        print(
            f"{len(batch):,} frames {title}: {clear.mean():.1%} have a best option; it is the lowest in "
            f"{lowest.sum()}, and holding with a second or less in {late_hold.sum()}"
        )
    early = scenes[~(scenes.game_clock < 24)]
    fresh, usual = (model.score(with_shot_clock(early, clock)).option_points for clock in (24, 14))
    lift = fresh - usual
    print(
        f"From 14 s to 24 s, a shot changes by at most {np.abs(lift[:, SHOOT]).max():.3f}; "
        f"a pass by {lift[:, 1:HOLD].mean():+.3f} on average, and holding by {lift[:, HOLD].mean():+.3f}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
