"""What the Games page offers, without a browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import qball
from dashboard import shell
from tests import files

PAGE = Path(__file__).parents[2] / "dashboard" / "games" / "page.py"


@pytest.mark.parametrize("owner", [True, False])
def test_only_the_owner_is_offered_changes_and_everyone_is_told_of_damage(
    library, game, save, monkeypatch, owner
):
    qball.import_games(save("game.json", files.raw_json(game)))
    library.path("0029900009").write_bytes(b"")
    monkeypatch.setattr(shell, "can_change_library", lambda: owner)
    page = AppTest.from_file(str(PAGE), default_timeout=60).run()
    assert not page.exception
    assert "0029900009 is damaged" in page.warning[0].value
    changes = {button.label for button in page.button} - {"Replay"}
    assert changes == (
        {"Remove", "Tick games to download", "Download all 631 (about 3.8 GB)"} if owner else set()
    )
    assert len(page.get("file_uploader")) == (2 if owner else 0)


def test_public_games_are_narrowed_by_team_and_date():
    page = AppTest.from_file(str(PAGE), default_timeout=60).run()
    assert len(page.dataframe[0].value) == 631
    page.selectbox[0].select("GSW")
    page.date_input[1].set_value("2015-10-31").run()
    assert page.dataframe[0].value["Date"].tolist() == ["2015-10-27", "2015-10-31"]
