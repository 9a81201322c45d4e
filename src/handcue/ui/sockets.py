"""The two WebSockets: the state as it changes, and the live camera."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import anyio
from fastapi import WebSocket, WebSocketDisconnect

import handcue
from handcue.errors import HandcueError
from handcue.service.watcher import STALL
from handcue.ui.learner import Fit
from handcue.ui.live import Shot, Watcher
from handcue.ui.rules import PageRules, Remote
from handcue.ui.state import state_as_json
from handcue.ui.workspace import Workspace


async def send_states(socket: WebSocket, workspace: Workspace) -> None:
    async def send() -> None:
        last = None
        async with _changes(workspace) as changed:
            while True:
                changed.clear()
                state = await asyncio.to_thread(state_as_json, workspace)
                if state != last:
                    await socket.send_text(last := state)
                await changed.wait()

    async def show_life() -> None:
        """A suspended server keeps its sockets open, so the page asks."""
        while True:
            await _receive(socket)
            await socket.send_json(None)

    await _converse(socket, send, show_life)


async def watch_camera(
    socket: WebSocket, workspace: Workspace, taught: bool | None, sensitivity: float
) -> None:
    """Answer the newest frame. One that arrives while another waits replaces it, so none is ever queued."""
    newest: asyncio.Queue[bytes] = asyncio.Queue(maxsize=1)
    watcher: asyncio.Future[Watcher] = asyncio.get_running_loop().create_future()
    rules: PageRules = socket.app.state.rules
    remote = Remote(rules)

    async def receive() -> None:
        while True:
            message = await _receive(socket)
            if message in (b"pause", b"resume"):  # a take that is being recorded is no command
                remote.pause(message == b"pause")
                continue
            if newest.full():
                newest.get_nowait()
            newest.put_nowait(message)

    async def answer() -> None:
        watching, about = await watcher, rules.to_json()
        while True:
            with anyio.move_on_after(STALL) as silence:
                message = await newest.get()
            if silence.cancelled_caught:
                await asyncio.to_thread(watching.let_go)
                message = await newest.get()
            await socket.send_json(await asyncio.to_thread(watching.push, Shot.parse(message)) | about)

    async def follow_model() -> None:
        await asyncio.to_thread(workspace.warm.wait)
        in_use = None
        async with _changes(workspace) as changed:
            while True:
                changed.clear()
                wanted = recognizer, silent = _choose(workspace.learner.fit, taught)
                if wanted != in_use:
                    make = handcue.Spotter if silent else partial(rules.spotter, recognizer, sensitivity)
                    spotter = await asyncio.to_thread(make)
                    in_use = wanted
                    if watcher.done():
                        await asyncio.to_thread(watcher.result().hand_over, spotter, silent)
                    else:
                        watcher.set_result(Watcher(spotter, workspace.footage, silent, remote.send))
                await changed.wait()

    try:
        await _converse(socket, receive, answer, follow_model)
    finally:
        if watcher.done() and not watcher.cancelled():
            watcher.result().let_go()
        remote.close()


def _choose(fit: Fit, taught: bool | None) -> tuple[handcue.Recognizer | None, bool]:
    """The model to watch with, or None for the built-in one, and whether to keep its events back.

    While a taught model is awaited, the built-in one only finds the hands.
    """
    if taught is False:
        return fit.built_in, False
    return fit.recognizer or fit.built_in, fit.recognizer is None and (taught or fit.takes is None)


async def _receive(socket: WebSocket) -> bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("bytes") or b""


async def _converse(socket: WebSocket, *jobs: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Run the jobs until the page leaves or one of them fails."""
    await socket.accept()
    try:
        async with anyio.create_task_group() as group:
            for job in jobs:
                group.start_soon(job)
    except* WebSocketDisconnect:
        pass
    except* HandcueError as errors:
        with suppress(WebSocketDisconnect):
            await socket.send_json({"error": str(errors.exceptions[0])})
            await socket.close()


@asynccontextmanager
async def _changes(workspace: Workspace) -> AsyncIterator[asyncio.Event]:
    changed, loop = asyncio.Event(), asyncio.get_running_loop()
    with workspace.listening(lambda: loop.call_soon_threadsafe(changed.set)):
        yield changed
