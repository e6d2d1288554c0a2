"""The socket behind the tray: it sends the jobs as they change, and takes Cancel and Dismiss.

Progress never passes through a run of the page, so it cannot disturb a play, a dialog or typing.
"""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Any, Literal

import msgspec
from starlette import status
from starlette.websockets import WebSocket, WebSocketDisconnect

from dashboard import access
from dashboard.jobs import runner
from dashboard.jobs.runner import Job

_REFRESH_SECONDS = 0.2
_LINES = 8  # of one job's outcomes; the Games page lists them all


class Command(msgspec.Struct, forbid_unknown_fields=True):
    action: Literal["cancel", "dismiss"]
    job_id: str


async def serve(socket: WebSocket) -> None:
    may_change = access.may_change(socket.client and socket.client.host, socket.headers)
    await socket.accept()
    sending = asyncio.create_task(_send_changes(socket, may_change))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            if not (may_change and _run_command(message.get("text") or "")):
                await socket.close(status.WS_1008_POLICY_VIOLATION)
                return
    finally:
        sending.cancel()


def _run_command(text: str) -> bool:
    """Carry out a Cancel or Dismiss. Returns False for a malformed message."""
    try:
        command = msgspec.json.decode(text, type=Command)
    except msgspec.DecodeError:
        return False
    for job in runner.jobs():
        if job.job_id == command.job_id and job.kind != "scoring":
            if command.action == "dismiss":
                runner.dismiss(job)
            elif not job.finished:
                job.cancelled = True
    return True


async def _send_changes(socket: WebSocket, may_change: bool) -> None:
    sent = None
    with suppress(WebSocketDisconnect):
        while True:
            if (now := state(may_change)) != sent:
                await socket.send_json(sent := now)
            await asyncio.sleep(_REFRESH_SECONDS)


def state(may_change: bool) -> dict[str, Any]:
    """Names of files and folders are only for those who may change the library."""
    shown = [job for job in runner.jobs() if (job.doing if job.kind == "scoring" else may_change)]
    return {"jobs": [_described(job) for job in shown], "ended_at": dict(runner.ended_at)}


def _described(job: Job) -> dict[str, Any]:
    described = {"id": job.job_id, "kind": job.kind, "game_id": None}
    if not job.finished:
        title = "Cancelling" if job.cancelled else job.title
        lines = [job.doing or "Starting"]
        return described | {"state": "running", "title": title, "share": round(job.share, 2), "lines": lines}
    outcomes = sorted(job.outcomes, key=lambda outcome: not outcome.refused)
    lines = [outcome.line for outcome in outcomes[:_LINES]]
    if len(outcomes) > _LINES:
        lines.append(f"The Games page lists {len(outcomes) - _LINES} more.")
    return described | {
        "state": "failed" if job.failed else "cancelled" if job.cancelled else "done",
        "title": _headline(job),
        "lines": lines,
        "game_id": next(iter(job.game_ids), None),
    }


def _headline(job: Job) -> str:
    name = job.kind.capitalize()
    if job.cancelled:
        return f"{name} cancelled"
    counts = Counter(outcome.status for outcome in job.outcomes)
    if counts.keys() == {"refused"}:
        return f"{name} failed"
    if len(job.outcomes) == 1:
        return f"{name} finished"
    return ", ".join(f"{count} {status}" for status, count in counts.items())
