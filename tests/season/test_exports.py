"""The shortcuts of exports and totals give what the long way does."""

import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import qball
from qball.analysis.rankings.paper import library_rankings
from qball.analysis.rankings.ratings import library_ratings
from qball.analysis.scouting.team import library_report
from qball.analysis.season import Season
from qball.game import LABEL_TABLES
from tests.season.league import COARSE, CURRY, FINE, GSW, store


@pytest.mark.parametrize("table", LABEL_TABLES)
def test_games_exported_together_keep_their_own_rows_and_names(library, table, monkeypatch):
    game = library.load(COARSE)[0]
    library.remove(COARSE)
    store(
        library, replace(game, players=game.players | {CURRY: replace(game.players[CURRY], name="Wardell")})
    )
    monkeypatch.setattr("qball.api.exports._GAMES_AT_ONCE", 2)
    each = {info.game_id: getattr(qball.open_game(info.game_id), table) for info in library.games()}
    pd.testing.assert_frame_equal(qball.export(table), pd.concat(each.values(), ignore_index=True))
    assert [game_id for game_id, rows in each.items() if rows.isin(["Wardell"]).any(axis=None)] == [COARSE]


def test_decisions_are_the_same_from_kept_scores_and_then_need_no_model(library, scored):
    kept = qball.export("decisions", library=scored.library.folder)
    pd.testing.assert_frame_equal(kept, qball.export("decisions"), atol=2e-4)
    code = (
        "import sys, qball; qball.export('decisions', library=sys.argv[1]); "
        f"qball.find(game='{FINE}', library=sys.argv[1]); print('torch' in sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code, scored.library.folder], text=True) == "False\n"
    )


def test_totals_need_no_decisions_or_situations(scored, model):
    lean = Season(scored.library, scored.fingerprint, totals_only=True)
    assert lean.scores(FINE).decisions.num_columns == 0
    assert library_report(lean, GSW) == library_report(scored, GSW)
    for rank in (library_ratings, library_rankings):
        pd.testing.assert_frame_equal(*(rank(each, model.card).table("players") for each in (lean, scored)))
