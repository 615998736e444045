"""The gallery's addresses, below the secret."""

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from huemap_plugins.gallery import desktop, originals, relay
from huemap_plugins.gallery.assets import Assets
from huemap_plugins.gallery.last_known import LastKnownUris
from huemap_plugins.gallery.progress import ProgressEstimator
from huemap_plugins.gallery.status import read_status
from huemap_plugins.gallery.trash import routes as trash
from huemap_plugins.gallery.trash.batches import Batches
from huemap_protocol import HuemapError, Places, limits, replies, requests, uri_of

_STATUSES = {"limit": 413, "not-found": 404, "unreachable": 503, "internal": 500, "storage": 500}
_IDS = msgspec.json.Decoder(list[str])


def create_app(identity: str) -> Starlette:
    def status(request: Request) -> Response:
        return _encoded(read_status(identity, estimator, "x-background" not in request.headers))

    assets, estimator = Assets(), ProgressEstimator()
    routes = [
        # Tabs that were opened before an upgrade go on polling this address.
        Route("/api/pulse", status),
        Route("/api/last-known", _last_known, methods=["POST"]),
        Route("/api/ask", _ask, methods=["POST"]),
        Route("/api/upload", _upload, methods=["POST"]),
        Route("/api/add-pictures", _add_pictures, methods=["POST"]),
        Route("/api/open/{id}", _open, methods=["POST"]),
        Route("/api/reveal/{id}", _reveal, methods=["POST"]),
        Route("/api/trash/{step}", _trash, methods=["POST"]),
        Route("/api/download", _download),
        Route("/api/video/{id}", _video),
        Route("/api/downloadable", _downloadable, methods=["POST"]),
        Route("/static/{version}/{name:path}", assets.file),
        Route("/", assets.page),
        Route("/{view}", assets.page),
    ]
    app = Starlette(
        routes=routes, exception_handlers={HuemapError: _failure, ClientDisconnect: _disconnected}
    )
    app.state.last_known = LastKnownUris()
    app.state.trash = trash.handlers(Batches(Places.of_user().state / "trashed"))
    return app


async def _ask(request: Request) -> Response:
    question = relay.request_from(await _json_body(request))
    # A tab in the background keeps its answers fresh, but must not undo `huemap stop`.
    start = "x-background" not in request.headers
    reply = await run_in_threadpool(relay.ask, question, start)
    if isinstance(question, requests.Render | requests.Tiles):
        return Response(reply.frames[0], media_type="application/octet-stream")
    request.app.state.last_known.note(reply)
    return _encoded(reply)


async def _last_known(request: Request) -> Response:
    ids = relay.decode(await _json_body(request), _IDS)
    return _encoded(request.app.state.last_known.of(ids))


async def _upload(request: Request) -> Response:
    picture = await _body(request, limits.UPLOAD_MEGABYTES, "MB for a picture")
    return _encoded(await run_in_threadpool(relay.ask, requests.Upload([picture])))


def _add_pictures(_: Request) -> Response:
    if (folder := desktop.pictures_folder()) is None:
        raise HuemapError("not-found", "you have no Pictures folder")
    return _encoded(relay.ask(requests.Add([uri_of(folder)])))


def _open(request: Request) -> Response:
    desktop.open_file(originals.original_of(request.path_params["id"]))
    return _encoded(replies.Done())


def _reveal(request: Request) -> Response:
    desktop.reveal(originals.original_of(request.path_params["id"]))
    return _encoded(replies.Done())


async def _trash(request: Request) -> Response:
    if (handler := request.app.state.trash.get(request.path_params["step"])) is None:
        raise HuemapError("not-found", "no such request")
    return _encoded(await run_in_threadpool(handler, await _json_body(request)))


def _download(request: Request) -> Response:
    return originals.download(request.query_params.getlist("id"))


def _video(request: Request) -> Response:
    return originals.video(request.path_params["id"])


async def _downloadable(request: Request) -> Response:
    """Answer with the ids that a download would hold, since a download can report nothing."""
    ids = relay.decode(await _json_body(request), _IDS)
    return _encoded(list(await run_in_threadpool(originals.readable_originals, ids)))


async def _json_body(request: Request) -> bytes:
    return await _body(request, limits.REQUEST_MEGABYTES, "MB of JSON")


async def _body(request: Request, megabytes: int, unit: str) -> bytes:
    """Refuse a body by its stated length, before any of it is read."""
    if "transfer-encoding" in request.headers:
        raise HuemapError("bad-request", "the request must state its length")
    limits.check(int(request.headers.get("content-length", 0)) / limits.MEGABYTE, megabytes, unit)
    return await request.body()


def _encoded(reply: object) -> Response:
    """Previews become base64: a data URL costs a browser less than a blob does."""
    return Response(msgspec.json.encode(reply), media_type="application/json")


async def _failure(_: Request, error: Exception) -> Response:
    assert isinstance(error, HuemapError)
    body = {
        "code": error.code,
        "message": error.message.encode(errors="replace").decode(),
        "unknown": error.unknown,
        "suggestions": error.suggestions,
    }
    status = _STATUSES.get(error.code, 400)
    return Response(msgspec.json.encode(body), status, media_type="application/json")


async def _disconnected(_: Request, __: Exception) -> Response:
    return Response(status_code=400)
