"""The socket behind a drag, on a running app."""

import asyncio
import json
import socket
import threading
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import msgspec
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import qball
from dashboard import live
from qball.analysis.replay import clip_of
from qball.library.store import Library


@pytest.fixture
def scenes():
    clip = clip_of(*Library().load("demo"), 0)
    return [msgspec.to_builtins(clip.scene(row)) for row in clip.scored_rows[::12]]


def connected(server, path="/court/live", host=None, **options):
    """A socket to the test's own server, whatever `host` it claims to have asked for."""
    address = urlsplit(server.url)
    wire = socket.create_connection((address.hostname, address.port))
    return connect(f"ws://{host or address.netloc}{path}", sock=wire, proxy=None, **options)


def test_each_viewer_gets_the_numbers_of_his_own_scene_and_model(server, scenes):
    with ExitStack() as stack:
        clients = [stack.enter_context(connected(server, origin=server.url)) for _ in range(6)]
        for index, client in enumerate(clients):
            client.send(json.dumps({"sequence": index, "motion": index % 2 == 0, "scene": scenes[index]}))
        for index, client in enumerate(clients):
            answer, expected = json.loads(client.recv(60)), qball.score(scenes[index], motion=index % 2 == 0)
            assert answer["sequence"] == index
            probabilities = [option["probability"] for option in expected["options"]]
            assert answer["numbers"]["probability"] == pytest.approx(probabilities, abs=1e-4)
            assert answer["numbers"]["scene_points"] == pytest.approx(expected["expected_points"], abs=1e-4)


def test_only_the_newest_requests_wait_and_they_are_scored_together(scenes, monkeypatch):
    batches, release = [], threading.Event()

    def slow_answers(requests):
        batches.append([request.sequence for request in requests])
        release.wait(30)
        return [{"sequence": request.sequence} for request in requests]

    async def drag():
        scoring_thread, first, second = live.ScoringThread(), live.Client(None), live.Client(None)
        for client, sequence in ((first, 1), (first, 2), (second, 10), (first, 3), (second, 11)):
            client.request = live.Request(sequence, scenes[0])
            scoring_thread.wake(client)
            await asyncio.sleep(0)
        release.set()
        await second.answered.wait()
        return first.answer, second.answer

    monkeypatch.setattr(live, "_answers", slow_answers)
    assert asyncio.run(drag()) == ({"sequence": 3}, {"sequence": 11})
    assert batches == [[1], [3, 11]]


@pytest.mark.parametrize("path", ["/court/live", "/_stcore/stream"])
@pytest.mark.parametrize(
    "claim",
    [
        {"origin": "http://other.test"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "http://other.test", "host": "other.test"},
    ],
)
def test_other_sites_cannot_connect(server, path, claim):
    with pytest.raises(InvalidStatus, match="403"):
        connected(server, path, **claim)


def test_a_loopback_app_answers_only_to_its_own_names(server):
    statuses = [
        httpx.get(f"{server.url}/web/court/replay.js", headers={"host": host}, trust_env=False).status_code
        for host in ("localhost:1", "[::1]:1", "other.test")
    ]
    assert statuses == [200, 200, 403]


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (lambda scene: "not json", 1007),
        (lambda scene: b"\xff\x00", 1007),
        (lambda scene: "[" * 100_000, 1007),
        (lambda scene: json.dumps({"sequence": -1, "scene": scene}), 1007),
        (lambda scene: json.dumps({"sequence": 1, "scene": {**scene, "handler": 7}}), 1007),
        (lambda scene: json.dumps({"sequence": 1, "scene": {**scene, "held_seconds": float("nan")}}), 1007),
        (lambda scene: json.dumps({"sequence": 1, "scene": {**scene, "defense": []}}), 1007),
        (lambda scene: json.dumps({"sequence": 1, "scene": scene}) + " " * live.MAX_MESSAGE_CHARACTERS, 1009),
    ],
)
def test_a_bad_message_closes_its_own_socket_and_no_other(server, scenes, message, code):
    with connected(server) as bystander, connected(server) as client:
        client.send(message(scenes[0]))
        with pytest.raises(ConnectionClosed) as closed:
            client.recv(60)
        assert closed.value.rcvd.code == code
        bystander.send(json.dumps({"sequence": 1, "scene": scenes[0]}))
        assert "numbers" in json.loads(bystander.recv(60))
    assert "Traceback" not in server.log.read_text("utf-8")
