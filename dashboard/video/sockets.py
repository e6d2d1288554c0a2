"""The two sockets of a video. Each closes with code 1000 when it is done, and else with a reason to show.

`encode` takes an `Order` and then its frames, answers each with its number, and sends the file in pieces.
`parts` takes a playlist's id or a drawn play, and sends its count of parts and least length, then each.
"""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from starlette import status
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from dashboard import live
from dashboard.runs.queue import LONGEST_WAIT_SECONDS
from dashboard.video.frames import Order
from qball.errors import InputError, QBallError

if TYPE_CHECKING:
    from dashboard.video.encoders import Gif, Mp4

AT_ONCE = 3  # an encoder takes about 100 MB
PATIENCE_SECONDS = 120  # for the next frame: a tab that was put to sleep gives up its place
PIECE_BYTES = 2**20
_REASON_BYTES = 123  # all that a socket's closing can carry

_Result = TypeVar("_Result")
_Handler = Callable[[WebSocket], Awaitable[None]]
_give_way = partial(live.wait_for_drags, LONGEST_WAIT_SECONDS)
_places = asyncio.Semaphore(AT_ONCE)


def _served(handler: _Handler) -> _Handler:
    @wraps(handler)
    async def serve(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):  # which is how a viewer cancels
            try:
                if _places.locked():
                    raise InputError("Other videos are being made. Try again in a minute.")
                async with _places:
                    await handler(socket)
            except (QBallError, OSError) as error:
                reason = str(error).encode()[:_REASON_BYTES].decode(errors="ignore")
                await socket.close(status.WS_1008_POLICY_VIOLATION, reason)
            else:
                await socket.close()

    return serve


@_served
async def encode(socket: WebSocket) -> None:
    order = await _read(socket, Order)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "video")
        with closing(await run_in_threadpool(_encoder, order, path)) as encoder:
            for number in range(1, order.frames + 1):
                message = await _receive(socket)
                await run_in_threadpool(_giving_way, encoder.add, message)
                await socket.send_text(str(number))
            await run_in_threadpool(encoder.finish, _give_way)
        with path.open("rb") as file:
            while piece := file.read(PIECE_BYTES):
                await socket.send_bytes(piece)


@_served
async def parts(socket: WebSocket) -> None:
    from dashboard.video.parts import Asked, makers  # with the simulation, which the first page does without

    seconds, made = await run_in_threadpool(makers, await _read(socket, Asked))
    await socket.send_text(msgspec.json.encode({"count": len(made), "seconds": seconds}).decode())
    for make in made:
        part = await run_in_threadpool(_giving_way, make)
        await socket.send_text(msgspec.json.encode(part).decode())


def _encoder(order: Order, path: Path) -> "Mp4 | Gif":
    from dashboard.video.encoders import ENCODERS  # the server starts without FFmpeg's libraries

    return ENCODERS[order.format](order, path)


def _giving_way(step: Callable[..., _Result], *given: object) -> _Result:
    _give_way()
    return step(*given)


async def _read(socket: WebSocket, kind: Any) -> Any:
    if len(message := await _receive(socket)) > live.MAX_MESSAGE_CHARACTERS:
        raise InputError("The message is too large.")
    try:
        return msgspec.json.decode(message, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"That video cannot be made: {error}.") from None


async def _receive(socket: WebSocket) -> bytes:
    try:
        message = await asyncio.wait_for(socket.receive(), PATIENCE_SECONDS)
    except TimeoutError:
        raise InputError("The browser stopped drawing. Keep this tab open, and try again.") from None
    if message["type"] != "websocket.receive":
        raise WebSocketDisconnect
    return message.get("bytes") or (message.get("text") or "").encode()
