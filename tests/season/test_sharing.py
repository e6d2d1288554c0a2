import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from qball.analysis.playlists import located, playlist_table
from qball.analysis.replay import clip_of
from qball.analysis.replay.key_moments import MOST_MOMENTS, key_moments
from qball.figures.storyboard import storyboard
from qball.figures.theme import LIGHT
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.library.tables import csv_bytes
from tests.files import part, sample_game
from tests.season.league import COARSE, FINE, PLAYS, SUBSTITUTED, store


def test_a_playlist_points_at_the_same_plays_after_another_import(library):
    work, before = SavedWork(library.folder), library.table(FINE, "possessions")
    playlist = work.add("Film", [Bookmark.of(FINE, before, row) for row in (12, 0, 7)], "=late help")
    work.add("Film", [Bookmark.of(COARSE, before, 3)])
    coarse = sample_game(PLAYS, 0.52, FINE)
    store(library, part(coarse, coarse.tracking.game_clock < before["start_clock"].iat[2] + 1))
    library.remove(COARSE)

    items = work.items(playlist.playlist_id)
    places = located(library, items)
    assert [place["description"] for place in places.values()] == before["description"][[12, 7]].tolist()
    table = pd.read_csv(io.BytesIO(csv_bytes(playlist_table(library, items))), dtype=str).fillna("")
    assert table["possession_id"].tolist() == ["10", "", "5", ""]
    assert table["description"].tolist() == before["description"][[12, 0, 7, 3]].tolist()
    minutes, seconds = divmod(int(before["start_clock"].iat[12]), 60)
    assert table.loc[0, ["game_id", "period", "clock", "note"]].tolist() == [
        FINE,
        "1",
        f"{minutes}:{seconds:02d}",
        "'=late help",
    ]


@pytest.mark.parametrize("game_id", [FINE, COARSE])
def test_key_moments_run_in_order_to_the_ending(scored, model, game_id):
    game, plays = scored.library.load(game_id)
    for possession in plays.possessions.itertuples():
        clip = clip_of(game, plays, possession.possession_id)
        scores = model.score(clip.scenes)
        moments = key_moments(clip, clip.curve(scores.probability, scores.option_points))
        rows = [moment.row for moment in moments]
        assert 2 <= len(rows) <= MOST_MOMENTS
        assert rows == sorted(set(rows))
        assert sum(moment.caption.endswith(" holds") for moment in moments) <= 1
        assert (clip.frames[rows[-1]], moments[-1].action) == (possession.end_frame, possession.ending)
        passes = plays.actions[plays.actions["action"] == "pass"].set_index("frame")["receiver_id"]
        for moment in moments:
            if moment.action == "pass":
                assert clip.player_ids[moment.row, moment.receiver] == passes[clip.frames[moment.row]]


def test_a_storyboard_shows_the_values_and_colours_the_ball_by_action(scored, model):
    game, plays = scored.library.load(SUBSTITUTED)
    clip = clip_of(game, plays, 2)  # the substitute passes, and Thompson shoots
    scores = model.score(clip.scenes)
    figure = storyboard(clip, scores)
    words = list(figure.data[-1].text)
    assert "&lt;b&gt;O'Hare finds Thompson" in words
    shot = scores.option_points[-1, 0]
    assert words[words.index("Thompson makes a three") + 1] == f"{shot:.2f} expected points"
    (marks,) = figure.select_traces({"mode": "markers+text"})
    assert (marks.marker.color[-1], marks.y[-1]) == (LIGHT.accent, pytest.approx(shot))
    assert LIGHT.series[2] in marks.marker.color
    assert (np.diff(marks.x) > 0).all()


def test_the_table_of_a_playlist_has_the_words_and_clocks_of_the_latest_import(library):
    game = sample_game(PLAYS, 0.04, FINE)
    store(library, replace(sample_game(PLAYS, 0.52, FINE), play_by_play=None))
    old, work = Bookmark.of(FINE, library.table(FINE, "possessions"), 2), SavedWork(library.folder)
    store(library, game)
    new = Bookmark.of(FINE, library.table(FINE, "possessions"), 2)
    assert "result unknown" in old.description
    (row,) = playlist_table(library, work.items(work.add("Film", [old]).playlist_id)).itertuples()
    assert (row.description, row.end_game_clock) == (new.description, new.end_clock)
