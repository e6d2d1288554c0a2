"""Videos, downloaded from a running app and decoded."""

import json
import re
from contextlib import ExitStack, suppress

import msgspec
import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus

import qball
from dashboard.video.sockets import AT_ONCE
from qball.analysis.film.entries import entry_on
from qball.analysis.film.lengths import PAUSE_SECONDS
from qball.analysis.replay import clip_of
from qball.drawing import SavedDrawing
from qball.edited_scene import EditedScene, RunChoice
from qball.figures.tokens import kits
from qball.library.bookmarks import Bookmark
from qball.library.markup import Circle, Instant, Markup
from qball.library.saved import SavedWork
from qball.library.store import Library
from tests.browser.driving import centre
from tests.browser.test_live import connected
from tests.browser.videos import frames_of, open_dialog, save_video

FLOOR, DRAWN = "#f8f0e0", "#00875a"  # in the light theme
CIRCLE = Circle((30.0, 8.0), 3.0)
# Every text that a video's frames are given.
RECORD_WORDS = """
window.painted = new Set();
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
  painted.add(text.trim());
  fillText.call(this, text, ...place);
};
"""


@pytest.fixture
def entry(server):
    """A playlist of one second of the demo, with a pause, and of a play whose game is gone."""
    work, (game, plays) = SavedWork(server.library), Library().load("demo")
    markup = Markup(Instant(706.0), Instant(705.0), Instant(705.6), (CIRCLE,))
    play = Bookmark.of("demo", plays.possessions, 0)
    gone = msgspec.structs.replace(play, game_id="0021599999", description="Lost play")
    playlist = work.add("Horns", [play, gone], "Find <Bogut>")
    clip, item_id = clip_of(game, plays, 0), work.items(playlist.playlist_id)[0].item_id
    work.change_markup(item_id, lambda _: markup)
    yield clip, entry_on(clip, work.item(item_id))
    work.delete_playlist(playlist.playlist_id)


def is_colour(pixels, colour, tolerance):
    return np.abs(pixels.astype(np.int16) - list(bytes.fromhex(colour[1:]))).max(axis=-1) <= tolerance


def share_of_ring(frame, spot, feet, colour):
    """Of a ring round a spot on the court. The frame's own floor gives the scale."""
    floor = is_colour(frame[:900:2, :1310:2], FLOOR, 5)
    left, right = 2 * np.flatnonzero(floor.sum(axis=0) > 100)[[0, -1]]
    top, scale = 2 * np.flatnonzero(floor.sum(axis=1) > 100)[0], (right - left) / 50
    ring = complex(*spot) + feet * np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False))
    rows, columns = top + ring.real * scale, right - ring.imag * scale
    return is_colour(frame[rows.round().astype(int), columns.round().astype(int)], colour, 60).mean()


def test_a_playlist_plays_from_in_to_out_with_its_pause_drawings_and_note(server, page, entry, tmp_path):
    clip, entry = entry
    page.add_init_script(RECORD_WORDS)
    page.goto(f"{server.url}/?game=demo&period=1&clock=705.8&panel=Saved")
    dialog = open_dialog(page, button="Download playlist as video")
    expect(dialog).to_contain_text("“Lost play” is left out")
    path = save_video(dialog, tmp_path)
    expect(dialog).to_have_count(0)

    held = [entry.pause] * round(25 * PAUSE_SECONDS)
    rows = [*range(entry.first, entry.pause), *held, *range(entry.pause, entry.last), *[entry.last] * 25]
    colour = kits(*(team.team_id for team in clip.teams))[0]["colour"]
    for number, (frame, row) in enumerate(zip(frames_of(path), rows, strict=True)):
        if number % 12 == 0:
            assert frame.shape == (1080, 1920, 3)
            assert min(share_of_ring(frame, spot, 0.9, colour) for spot in clip.xy[row, :5]) > 0.6
            assert max(share_of_ring(frame, spot, 0.6, colour) for spot in clip.xy[row, 5:]) < 0.4
            assert (share_of_ring(frame, CIRCLE.centre, CIRCLE.radius, DRAWN) > 0.5) == (row >= entry.pause)
    words = set(page.evaluate("[...painted]"))
    assert {"Scripted demo", "Pick and roll", "Find <Bogut>", "Expected points", "Curry to Green"} <= words


@pytest.fixture
def simulated(server):
    """A playlist of a saved run, a drawn play and a scene."""
    work = SavedWork(server.library)
    scene = EditedScene.of(clip_of(*Library().load("demo"), 0).scene(100), "Scene")
    saved = [
        work.save_scene(msgspec.structs.replace(scene, title="Run", played=RunChoice("shoot"))),
        work.save_drawing(SavedDrawing(qball.draw("horns").pass_to("Green").shoot()._drawing)),
        work.save_scene(scene),
    ]
    playlist = work.add("Ideas", saved, "Look left")
    yield playlist
    work.delete_playlist(playlist.playlist_id)
    work.delete_drawing(saved[1].saved_id)
    for each in saved[::2]:
        work.delete_scene(each.saved_id)


def test_runs_drawn_plays_and_scenes_keep_their_markup_on_the_page_and_in_a_video(
    server, page, simulated, tmp_path
):
    work, shapes = SavedWork(server.library), page.locator("[data-shape]")
    page.add_init_script(RECORD_WORDS)
    first = work.items(simulated.playlist_id)[0].item_id
    work.change_markup(first, lambda _: Markup(pause=0.0))
    page.goto(f"{server.url}/?panel=Saved&playlist={simulated.playlist_id}&item={first}")
    for court in (page.locator(".runs"), page.get_by_test_id("drawn-play"), page.locator(".still")):
        court.get_by_role("button", name="Mark up").click()
        if court.get_by_test_id("timeline").count():
            for row, key in ((1, "i"), (5, "o"), (3, "k")):
                court.get_by_test_id("timeline").fill(str(row))
                expect(court).to_have_attribute("data-frame", str(row))
                page.keyboard.press(key)
        court.get_by_role("button", name="Circle").click()
        page.mouse.click(*centre(court.locator('[data-player="offense:1"]')))
        court.locator('[data-player="offense:1"]').press("Tab")
        page.keyboard.press("s")
        expect(shapes).to_have_count(2)
        court.get_by_role("button", name="Mark up").click()
        if court.get_by_test_id("timeline").count():
            expect(court.get_by_test_id("entry-note")).to_have_text("Look left")
            court.get_by_role("button", name="Play", exact=True).click()  # and on to the next
    while len(work.items(simulated.playlist_id)[2].markup.shapes) < 2:
        page.wait_for_timeout(20)
    page.reload()
    expect(shapes).to_have_count(2)
    points = [
        (each.markup.start, each.markup.pause, each.markup.end) for each in work.items(simulated.playlist_id)
    ]
    assert points == [(0.04, 0.12, 0.2), (0.04, 0.12, 0.2), (None, None, None)]

    path = save_video(open_dialog(page, "720p", button="Download playlist as video"), tmp_path)
    inked = [is_colour(frame[::2, ::2], DRAWN, 25).sum() > 20 for frame in frames_of(path)]
    marked = [False] * 2 + [True] * (75 + 2 + 25)
    assert inked == marked + [False] * 25 + marked + [True] * 125
    assert {"Drawn play", "Look left"} <= set(page.evaluate("[...painted]"))


def test_keys_lead_through_items_that_are_no_possession_and_back_retraces_them(server, page, simulated):
    work = SavedWork(server.library)
    run, drawn, scene = (each.item_id for each in work.items(simulated.playlist_id))
    work.move(scene, -1)
    for item_id in (run, drawn):
        work.change_markup(item_id, lambda _: Markup(pause=0.0))
    page.goto(f"{server.url}/?panel=Saved&playlist={simulated.playlist_id}&item={run}")

    def reaches(court, item_id):
        expect(page.locator(court).get_by_test_id("entry-note")).to_be_visible()
        expect(page).to_have_url(re.compile(f"item={item_id}$"))

    reaches(".runs", run)
    for key, court, item_id in (("n", ".still", scene), (" ", ".watch", drawn), ("p", ".still", scene)):
        page.keyboard.press(key)
        reaches(court, item_id)
    page.get_by_role("button", name="Previous", exact=True).click()
    reaches(".runs", run)
    page.go_back()
    reaches(".still", scene)


@pytest.mark.parametrize("width", [390, 700])  # where the floor reaches the corners
def test_a_note_leaves_the_corner_that_has_a_drawing(server, page, simulated, width):
    scene = SavedWork(server.library).items(simulated.playlist_id)[2].item_id
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(f"{server.url}/?panel=Saved&playlist={simulated.playlist_id}&item={scene}")
    note = page.get_by_test_id("entry-note")
    expect(note).to_have_attribute("data-corner", "bottom right")
    corner = centre(note)
    for name in ("Mark up", "Circle"):
        page.get_by_role("button", name=name).click()
    page.mouse.click(*corner)
    page.get_by_role("button", name="Mark up").click()
    expect(note).to_have_attribute("data-corner", "bottom left")
    assert centre(note)[0] < centre(page.locator("[data-shape=circle]"))[0] - 200


def test_the_camera_keeps_a_passer_in_view_until_his_long_pass_has_left(server, page):
    depths = [60] * 25 + list(range(60, 10, -2))
    clip = {"seconds": [row / 25 for row in range(50)], "handler": [], "history": "", "result_row": 49}
    clip |= {"xy": [[[60, 25]]] * 50, "ball": [[depth, 25, 5] for depth in depths]}
    page.goto(f"{server.url}/games")
    assert not page.evaluate(
        """async (data) => {
            const { Clip } = await import("./web/court/clip.js");
            const { Camera } = await import("./web/court/camera.js");
            const camera = Object.assign(new Camera({ length: 94, width: 50 }), { width: 850, height: 520 });
            camera.showHalf(...new Clip(data).focus[25]);
            return camera.isOutOfView([60, 25]);
        }""",
        clip,
    )


def test_a_playlist_that_is_too_long_is_refused_before_any_play_is_sent(server):
    work, possessions = SavedWork(server.library), Library().table("demo", "possessions")
    playlist = work.add("Long", [Bookmark.of("demo", possessions, 0)] * 200)
    with connected(server, "/court/parts") as socket:
        socket.send(str(playlist.playlist_id))
        reason = refusal(socket)
    work.delete_playlist(playlist.playlist_id)
    assert "at most 10 minutes" in reason


def test_a_run_says_that_it_is_simulated_and_a_cancelled_video_saves_nothing(server, page, tmp_path):
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    page.add_init_script(RECORD_WORDS)
    page.goto(f"{server.url}/what-if?preset=closeout&view=play&first=shoot")
    dialog = open_dialog(page)
    with page.expect_websocket(lambda socket: socket.url.endswith("/video")):
        # In the page, so that no video is quick enough to end between the two clicks.
        dialog.evaluate("""dialog => {
            const [cancel, download] = dialog.querySelectorAll("footer button");
            const progress = dialog.querySelector("progress");
            const watcher = new MutationObserver(() => progress.value && cancel.click());
            watcher.observe(progress, {attributes: true});
            download.click();
        }""")
    expect(dialog).to_have_count(0)

    path = save_video(open_dialog(page, "GIF", "720p", "Dark"), tmp_path)
    assert [download.suggested_filename for download in downloads] == [path.name]
    first, *_, last = frames_of(path)
    assert first.shape == (720, 1280, 3) and is_colour(first[0, 0], "#0e131b", 0) and (first != last).any()
    assert "Simulated" in page.evaluate("[...painted]")


def test_a_drawn_play_is_sent_with_the_curve_of_the_very_run_that_it_shows(server):
    drawing = qball.draw("horns").pass_to("Green").shoot()._drawing
    with connected(server, "/court/parts", max_size=None) as socket:
        socket.send(json.dumps({"drawing": msgspec.to_builtins(drawing)}))
        listing, part = map(json.loads, socket)
    shown = part["answer"]["columns"][0]["drawn"]["run"]["xy"]
    assert listing["count"] == 1 and len(part["scores"]["curves"]["points"]) == len(part["clip"]["xy"])
    assert len(part["scores"]["numbers"][0]["options"]) == 6
    np.testing.assert_allclose(part["clip"]["xy"][: len(shown)], shown, atol=0.02)


def refusal(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.recv(60)
    return closed.value.rcvd.reason


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ({"format": "gif", "height": 1080, "frames": 376}, "longest GIF is 30 seconds"),
        ({"format": "mp4", "height": 1080, "frames": 15_001}, "longest MP4 is 600 seconds"),
        ({"format": "mp4", "height": 9000, "frames": 1}, "cannot be made"),
    ],
)
def test_an_order_past_a_limit_is_refused_at_once(server, order, reason):
    with connected(server, "/court/video", origin=server.url) as socket:
        socket.send(json.dumps(order))
        assert reason in refusal(socket)


def test_only_a_few_are_made_at_once_and_only_for_our_own_pages(server):
    for path in ("/court/video", "/court/parts"):
        with pytest.raises(InvalidStatus):
            connected(server, path, origin="http://elsewhere.test")
    with ExitStack() as stack:
        sockets = [stack.enter_context(connected(server, "/court/video")) for _ in range(AT_ONCE + 1)]
        for socket in sockets:
            with suppress(ConnectionClosed):
                socket.send("nonsense")
        reasons = {refusal(socket).split(".")[0].split(":")[0] for socket in sockets}
    assert reasons == {"Other videos are being made", "That video cannot be made"}
