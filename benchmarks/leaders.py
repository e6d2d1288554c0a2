"""The players named for each shooting factor, against the official shot chart.

Only periods that the model was not trained on are counted, so the chart is an independent check.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import real_data
from qball import court
from qball.analysis.players import Tendencies
from qball.models.bundle import load_model
from qball.models.zones import zone_of
from qball.readers.catalogue import shipped_games


def unseen_shots(trained_on: set[str]) -> pd.DataFrame:
    """Of the training games, first quarters are left out, and so are the games that are tracked whole."""
    data = real_data()
    chart = pd.read_csv(data / "shot_chart.csv.xz", dtype={"GAME_ID": str})
    whole = {
        g.game_id for g in shipped_games().values() if (data / "games" / Path(g.archive_path).name).exists()
    }
    seen = chart["GAME_ID"].isin(trained_on) & ((chart["PERIOD"] == 1) | chart["GAME_ID"].isin(whole))
    spots = court.RIM + np.column_stack([chart["LOC_Y"], -chart["LOC_X"]]) / 10
    return chart.assign(zone=zone_of(spots, chart["SHOT_TYPE"].str.startswith("3").to_numpy()))[~seen]


def main() -> None:
    model = load_model()
    shots = unseen_shots({game_id for game_id, role in model.card.games.items() if role == "train"})
    rows = []
    for factor in Tendencies(model, "shooting").factors():
        inside = pd.Series(factor.area[shots["zone"]], shots["PLAYER_ID"])
        players = (
            inside.groupby(level=0).agg(["sum", "mean"]).reindex([p.player_id for p in model.card.players])
        )
        ranks = players["sum"].rank(pct=True)
        for player, _ in factor.leaders:
            count, share = players.loc[player.player_id]
            rows.append((factor.name, player.name, count, share / inside.mean(), ranks[player.player_id]))
    table = pd.DataFrame(rows, columns=["factor", "player", "shots", "share over league's", "percentile"])
    print(table.round(2).to_string(index=False))
    ratios = table["share over league's"]
    print(f"\n{len(table)} names ({ratios.isna().sum()} not in the chart), on {len(shots):,} unseen shots:")
    print(f"  {(ratios > 1).sum()} take a larger share there than the league (median {ratios.median():.1f}x)")
    print(f"  {(table['percentile'] > 0.75).sum()} are in the top quarter of players by shots from there")
    print(f"  shots from there: fewest {table['shots'].min():.0f}, median {table['shots'].median():.0f}")


if __name__ == "__main__":
    main()
