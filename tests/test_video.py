"""The server's half of a video: frames in, a file out."""

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from dashboard.video import encoders
from dashboard.video.frames import LENGTH_BITS, Order, read_changes
from qball.errors import InputError
from tests.browser.videos import frames_of

WIDTH, HEIGHT = 1280, 720
FLOOR, RED = (248, 240, 224), (215, 48, 31)


def message(runs):
    """Of (first pixel, length, RGB)."""
    words = [
        (start << LENGTH_BITS | length, int.from_bytes(bytes([*rgb, 255]), "little"))
        for start, length, rgb in runs
    ]
    return np.array(words, "<u4").tobytes()


def box(left, top, width, height, rgb):
    return [(row * WIDTH + left, width, rgb) for row in range(top, top + height)]


def encoded(kind, path):
    """A red square that moves once, and then is held."""
    frames = [
        box(0, 0, WIDTH, HEIGHT, FLOOR),
        box(100, 100, 40, 40, RED),
        box(100, 100, 40, 40, FLOOR) + box(600, 300, 40, 40, RED),
        [],
    ]
    encoder = encoders.ENCODERS[kind](Order(kind, HEIGHT, len(frames)), path)
    for runs in frames:
        encoder.add(message(runs))
    encoder.finish(lambda: None)
    encoder.close()
    return path


@pytest.mark.parametrize(("kind", "tolerance"), [("mp4", 4), ("gif", 0)])
def test_frames_come_back_in_order_and_in_their_colours(tmp_path, kind, tolerance):
    seen = [frame[[120, 320], [120, 620]] for frame in frames_of(encoded(kind, tmp_path / f"play.{kind}"))]
    wanted = [(FLOOR, FLOOR), (RED, FLOOR), (FLOOR, RED), (FLOOR, RED)]
    np.testing.assert_allclose(np.array(seen, int), wanted, atol=tolerance)


def test_an_mp4_is_what_slide_programs_play(tmp_path):
    path = encoded("mp4", tmp_path / "play.mp4")
    with av.open(path) as file:
        [stream] = file.streams
        codec = stream.codec_context
        assert (codec.name, codec.profile, codec.pix_fmt, stream.average_rate) == (
            "h264",
            "High",
            "yuv420p",
            25,
        )
        assert (codec.color_range, codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1, 1)
        luma = list(file.decode(stream))[-1].to_ndarray()[320, 620]
    assert luma == pytest.approx(
        16 + 219 / 255 * np.dot(RED, [0.2126, 0.7152, 0.0722]), abs=2
    )  # BT.709's own
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_a_gif_loops_at_the_speed_of_play(tmp_path):
    with Image.open(encoded("gif", tmp_path / "play.gif")) as gif:
        assert (gif.info["loop"], gif.info["duration"], gif.n_frames) == (0, 80, 4)


def test_a_gif_that_would_fill_the_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(encoders, "MAX_GIF_BYTES", 100)
    with pytest.raises(InputError, match="as an MP4"):
        encoded("gif", tmp_path / "play.gif")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, WIDTH)), max_size=12))
def test_runs_paint_their_own_pixels_and_no_others(spans):
    wanted, picture, runs, start = np.zeros(WIDTH * HEIGHT, int), np.zeros((HEIGHT, WIDTH), int), [], 0
    for value, (gap, length) in enumerate(spans, 1):
        start += gap
        wanted[start : start + length] = value
        runs.append((start, length, RED))
        start += length
    read_changes(message(runs), Order("mp4", HEIGHT, 1)).paste(picture, np.arange(1, len(runs) + 1))
    assert (picture.ravel() == wanted).all()


@pytest.mark.parametrize(
    "sent",
    [b"odd", message([(WIDTH * HEIGHT - 1, 2, RED)]), message([(0, WIDTH, RED)] * (HEIGHT + 1))],
    ids=["cut short", "past the end", "more than a picture"],
)
def test_what_is_not_a_frame_is_refused(sent):
    with pytest.raises(InputError, match="not a frame"):
        read_changes(sent, Order("mp4", HEIGHT, 1))
