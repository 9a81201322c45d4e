"""The HTTP routes. docs/page.md lists them."""

import asyncio
import mimetypes
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from handcue.datasets import NONE
from handcue.errors import HandcueError
from handcue.ui.access import Guard
from handcue.ui.library import NotFoundError, Take
from handcue.ui.receiving import TooLargeError, receive_file, unpack_frames
from handcue.ui.recordings import ChoppyError, check_recording
from handcue.ui.roster import GESTURE_ID
from handcue.ui.rules import PageRules
from handcue.ui.sockets import send_states, watch_camera
from handcue.ui.state import MODEL_FILE, UPLOAD_MEGABYTES, state_as_json
from handcue.ui.workspace import Workspace

Json = dict[str, Any]
GestureId = Annotated[str | None, Query(pattern=GESTURE_ID)]


def create_app(
    folder: str | os.PathLike[str], token: str | None = None, rules: PageRules | None = None
) -> FastAPI:
    """The page for one DATA folder. With a `token`, every request must carry it."""
    workspace = Workspace(Path(folder))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with workspace.running():
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)  # its generated docs would load from the network
    app.state.rules = rules or PageRules()
    app.add_middleware(Guard, token=token)
    for kind in (HandcueError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _explain)
    app.include_router(_reading(workspace), prefix="/api")
    app.include_router(_changing(workspace), prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it registered as plain text
    app.mount("/", StaticFiles(packages=[("handcue.ui", "static")], html=True))
    return app


def _reading(workspace: Workspace) -> APIRouter:
    router, library = APIRouter(), workspace.library

    @router.get("/state")
    def state() -> Response:
        return Response(state_as_json(workspace), media_type="application/json")

    @router.get("/takes/{take}/strip")
    def strip(take: str, mirror: bool = False) -> Response:
        return Response(workspace.playback.strip(library.take(take), mirror), media_type="image/webp")

    @router.get("/takes/{take}/video")
    def video(take: str) -> Response:
        return FileResponse(workspace.playback.preview(library.take(take)), media_type="video/mp4")

    @router.get("/model")
    def model() -> Response:
        if (recognizer := workspace.learner.fit.recognizer) is None:
            raise NotFoundError("there is no model yet")
        with TemporaryDirectory() as scratch:
            recognizer.save(path := Path(scratch, MODEL_FILE))
            download = {"Content-Disposition": f'attachment; filename="{MODEL_FILE}"'}
            return Response(path.read_bytes(), headers=download, media_type="application/octet-stream")

    @router.websocket("/state")
    async def states(socket: WebSocket) -> None:
        await send_states(socket, workspace)

    @router.websocket("/live")
    async def live(
        socket: WebSocket, taught: bool | None = None, sensitivity: Annotated[float, Query(ge=0, le=1)] = 0.5
    ) -> None:
        await watch_camera(socket, workspace, taught, sensitivity)

    return router


def _changing(workspace: Workspace) -> APIRouter:
    """Names travel in the query, where no text can be taken for part of a route."""

    def then_relearn() -> Iterator[None]:
        try:
            yield
        finally:
            workspace.changed()

    router, library = APIRouter(dependencies=[Depends(then_relearn)]), workspace.library

    @router.post("/gestures")
    def add_gesture(name: str) -> Json:
        return {"name": library.add_gesture(name)}

    @router.patch("/gestures")
    def rename_gesture(name: str, to: str, gesture_id: GestureId = None) -> Json:
        return {"name": library.rename_gesture(name, to, gesture_id)}

    @router.delete("/gestures")
    def delete_gesture(name: str, gesture_id: GestureId = None) -> Json:
        return {"receipt": library.delete_gesture(name, gesture_id)}

    @router.post("/takes")
    async def add_take(
        gesture: str,
        name: str,
        request: Request,
        gesture_id: GestureId = None,
        frames: bool = False,
        seconds: Annotated[float | None, Query(gt=0)] = None,
    ) -> Json:
        with library.incoming(name, frames) as clip:
            await receive_file(request, clip, UPLOAD_MEGABYTES)
            if frames:
                await asyncio.to_thread(unpack_frames, clip)
            if seconds:
                await asyncio.to_thread(check_recording, clip, seconds, gesture != NONE)
                takes = await asyncio.to_thread(workspace.add_recording, gesture, clip, gesture_id)
                return _confirmation(takes[0]) | {"repeats": len(takes)}
            return _confirmation(await asyncio.to_thread(workspace.add_take, gesture, clip, gesture_id))

    @router.patch("/takes/{take}")
    def move_take(take: str, gesture: str, gesture_id: GestureId = None) -> Json:
        return _confirmation(library.move_take(take, gesture, gesture_id))

    @router.delete("/takes/{take}")
    def delete_take(take: str) -> Json:
        return {"receipt": library.delete_take(take)}

    @router.post("/trash/{receipt}/restore")
    def restore(receipt: str) -> Json:
        return {"name": library.restore(receipt)}

    @router.post("/events/{event}/none")
    def add_event_as_none(event: str) -> Json:
        take, gesture = workspace.add_event_as_none(event)
        return _confirmation(take) | {"looks_like": gesture}

    return router


def _confirmation(take: Take) -> Json:
    return {"id": take.id, "gesture": take.gesture, "name": take.path.name}


async def _explain(request: Request, error: Exception) -> Response:
    why = str(error)
    if isinstance(error, RequestValidationError):
        why = "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
    statuses: dict[type, int] = {NotFoundError: 404, TooLargeError: 413, ChoppyError: 422}
    return JSONResponse({"error": why}, statuses.get(type(error), 400))
