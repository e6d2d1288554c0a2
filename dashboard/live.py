"""The socket that scores scenes while they are dragged.

A client sends `{"sequence", "motion", "scene"}` and gets `{"sequence", "numbers"}`. With React on it also
sends the `original`, and the numbers are those of the scene that comes back as `reacted`. Only its newest
request is kept, and the scenes of all waiting clients are scored in one call, off the event loop.
"""

import asyncio
import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from starlette import status
from starlette.websockets import WebSocket, WebSocketDisconnect

from dashboard import shell
from qball.analysis.react import reactions
from qball.analysis.replay import scene_numbers
from qball.errors import QBallError
from qball.scene import Scene

MAX_MESSAGE_CHARACTERS = 2**19  # a replayed scene is 3,000; one with the longest paths allowed, about 300,000
QUIET_SECONDS = 0.15  # with no request for this long, nobody is dragging


class Request(msgspec.Struct, forbid_unknown_fields=True):
    sequence: Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
    scene: Scene
    motion: bool = True
    original: Scene | None = None


class ScoringThread:
    """Scores, in one batch, the requests that arrived while the previous batch was being scored."""

    def __init__(self) -> None:
        self.last_request = -QUIET_SECONDS
        self._waiting: dict[Client, None] = {}
        self._worker = ThreadPoolExecutor(1, "drag")
        self._task: asyncio.Task[None] | None = None

    def wake(self, client: "Client") -> None:
        self.last_request = time.monotonic()
        self._waiting[client] = None
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        while self._waiting:
            clients, self._waiting = list(self._waiting), {}
            requests = [client.request for client in clients]
            answers = await asyncio.get_running_loop().run_in_executor(self._worker, _answers, requests)
            for client, answer in zip(clients, answers, strict=True):
                client.answer = answer
                client.answered.set()


class Client:
    """One viewer's newest request and newest answer. A slow reader holds up nobody else."""

    request: Request
    answer: dict[str, Any]

    def __init__(self, socket: WebSocket) -> None:
        self.socket = socket
        self.answered = asyncio.Event()

    async def send_answers(self) -> None:
        with suppress(WebSocketDisconnect):
            while await self.answered.wait():
                self.answered.clear()
                await self.socket.send_text(msgspec.json.encode(self.answer).decode())

    async def read_requests(self) -> tuple[int, str] | None:
        """Until the viewer leaves, or sends something wrong: then the code and reason to close with."""
        while (message := await self.socket.receive())["type"] == "websocket.receive":
            text = message.get("text") or message.get("bytes") or ""
            if len(text) > MAX_MESSAGE_CHARACTERS:
                return status.WS_1009_MESSAGE_TOO_BIG, "The message is too large."
            try:
                self.request = msgspec.json.decode(text, type=Request)
            except (msgspec.DecodeError, UnicodeError):
                return status.WS_1007_INVALID_FRAME_PAYLOAD_DATA, "The message is not a request to score."
            _scoring_thread.wake(self)
        return None


_scoring_thread = ScoringThread()


async def serve(socket: WebSocket) -> None:
    await socket.accept()
    client = Client(socket)
    sending = asyncio.create_task(client.send_answers())
    try:
        refusal = await client.read_requests()
    finally:
        sending.cancel()
    if refusal:
        with suppress(WebSocketDisconnect):
            await socket.close(*refusal)


def wait_for_drags(longest_seconds: float = math.inf) -> None:
    """Block while anyone is dragging. Slow work calls this between its steps, so that it never gets ahead."""
    deadline = time.monotonic() + longest_seconds
    while (wait := min(_scoring_thread.last_request + QUIET_SECONDS, deadline) - time.monotonic()) > 0:
        time.sleep(wait)


def _answers(requests: list[Request]) -> list[dict[str, Any]]:
    answers: list[dict[str, Any]] = [{"sequence": request.sequence} for request in requests]
    for motion in {request.motion for request in requests}:
        rows = [row for row, request in enumerate(requests) if request.motion == motion]
        with suppress(QBallError):  # a model that cannot be opened: no numbers, and the page says why
            model = shell.model()
            pairs = {row: (was, requests[row].scene) for row in rows if (was := requests[row].original)}
            for row, reacted in zip(pairs, reactions(model, list(pairs.values())), strict=True):
                answers[row]["reacted"] = reacted
            scenes = [answers[row].get("reacted") or requests[row].scene for row in rows]
            numbers = scene_numbers(model, scenes, motion)
            for row, scored in zip(rows, numbers, strict=True):
                answers[row]["numbers"] = scored
    return answers
