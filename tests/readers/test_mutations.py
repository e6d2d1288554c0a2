"""Whatever is done to a file, the result is a game that keeps its promises, or one of our errors."""

import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qball import court
from qball.errors import QBallError
from qball.game import Game
from qball.library import columns
from qball.plays.label import label_game
from qball.readers.layouts import read_file
from qball.readers.pairing import with_play_by_play
from qball.readers.play_by_play import PlayByPlay
from tests import files

LAYOUTS = {
    "raw": files.raw_json,
    "single event": files.single_event_json,
    "flat": files.flat_csv,
    "V2 CSV": files.v2_csv,
    "V2 JSON": files.v2_json,
    "V3 CSV": files.v3_csv,
    "V3 JSON": files.v3_json,
    "players": lambda game: (
        b"PLAYER_ID,PLAYER_NAME,PLAYER_HEIGHT,PLAYER_WEIGHT,POSITION\n1,A B,6-11,240.0,Guard\n"
    ),
    **{name: lambda game, pack=pack: pack(files.raw_json(game)) for name, pack in files.PACKERS.items()},
}
VALUES = [b"", b"null", b"0", b"-1", b"2", b"21", b"0.5", b"721", b"1e300", b"-1e300", b"1e999", b"9" * 30]
VALUES += [b"NaN", b'"nan"', b'"x"', b'"', b"[]", b"{}", b"true", b"\n", b"\r", b"\0", b"\xff", b'"\\ud800"']
TOKEN = re.compile(rb'"[^"]*"|[^,:\[\]{}\s"]+')


def sample():
    return files.sample_game(frame_seconds=0.52)


@cache
def clean(layout):
    return LAYOUTS[layout](sample())


@st.composite
def mutated(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        tokens = [match.span() for match in TOKEN.finditer(content)] or [(0, 0)]
        (start, end), (_, later) = sorted(draw(st.sampled_from(tokens)) for _ in range(2))
        value = draw(st.sampled_from(VALUES) | st.binary(max_size=3))
        changes = [
            content[:start] + value + content[end:],
            content.replace(content[start:end] or b"?", value),
            content[:start] + content[later:],
            content[:later] + content[start:],
            content[:start],
        ]
        content = changes[draw(st.sampled_from([0, 0, 0, 1, 1, 1, 2, 3, 4]))]
    return content


def assert_sound(game):
    tracking = game.tracking
    assert re.fullmatch(r"\d{10}", game.game_id)
    assert len(tracking) and (np.diff(tracking.time) > 0).all()
    assert set(np.diff(tracking.stretch)) <= {0, 1}
    assert set(np.unique(tracking.player_ids)) <= set(game.players)
    assert (np.abs(tracking.xy - [47, 25]) <= np.array([47, 25]) + court.OUT_OF_BOUNDS_MARGIN).all()
    assert np.isfinite(tracking.ball).all()
    assert ((tracking.game_clock >= 0) & (tracking.game_clock <= 720)).all()
    assert not ((tracking.shot_clock < 0) | (tracking.shot_clock > 24)).any()
    columns.encode(game, label_game(game))


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=50)
@given(data=st.data())
def test_a_mutated_file_is_read_or_refused(tmp_path_factory, layout, data):
    path = files.saved(tmp_path_factory.getbasetemp(), "mutated", data.draw(mutated(clean(layout))))
    try:
        items = [
            with_play_by_play(sample(), item) if isinstance(item, PlayByPlay) else item
            for item in read_file(path)
        ]
    except QBallError as error:
        assert len(str(error)) < 400
    else:
        for item in items:
            if isinstance(item, Game):
                assert_sound(item)
