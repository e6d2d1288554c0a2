"""Scout's teams against Synergy's: `python -m benchmarks.scout`."""

import pandas as pd
from scipy.stats import spearmanr

from benchmarks.common import real_data
from qball.analysis.scouting.team.carried import shipped_totals
from qball.analysis.scouting.team.splits import Split

SYNERGY = {
    "ball_screen": ("pnr_handler", "roll_man"),
    "hand_off": ("hand_off",),
    "off_ball_screen": ("off_screen",),
    "post_up": ("post_up",),
    "isolation": ("isolation",),
    "cut": ("cut",),
    "transition": ("transition",),
}


def main() -> None:
    """The bundle has about twenty first quarters of each team, and Synergy their whole season."""
    teams = list(shipped_totals().teams.values())
    official = pd.read_csv(real_data() / "truth" / "official_teams.csv", index_col="team")
    official = official.loc[[totals.team.abbreviation for totals in teams]]
    print("The shipped totals against Synergy's season, over 30 teams (Spearman)")
    for action, kinds in SYNERGY.items():
        ours = [totals.of(Split(action)).plays / totals.of(Split()).plays for totals in teams]
        theirs = (
            sum(official[f"offence_{kind}_possessions"] for kind in kinds) / official["offence_possessions"]
        )
        print(f"  Share of plays, {action}: {spearmanr(ours, theirs).statistic:.2f}")
    for end, defending in (("offence", False), ("defence", True)):
        tallies = [totals.of(Split(defending=defending)) for totals in teams]
        theirs = official[f"{end}_points"] / official[f"{end}_possessions"]
        real, earned = (
            spearmanr([getattr(tally, name) / tally.known for tally in tallies], theirs).statistic
            for name in ("points", "earned")
        )
        print(f"  Points a play, {end}: real {real:.2f}, earned {earned:.2f}")


if __name__ == "__main__":
    main()
