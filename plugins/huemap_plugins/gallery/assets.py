"""The page and its files. They are named by their content, so a browser fetches them once."""

import hashlib
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

_FOLDER = Path(__file__).with_name("static")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_CACHE_FOREVER = {"cache-control": "private, max-age=31536000, immutable"}


class Assets:
    """This serves the page and its static files, which it reads once."""

    def __init__(self) -> None:
        self._files = {
            str(path.relative_to(_FOLDER)): path.read_bytes()
            for path in sorted(_FOLDER.rglob("*"))
            if path.suffix in _MEDIA_TYPES
        }
        version = hashlib.sha256(b"".join(self._files.values())).hexdigest()[:12]
        self._page = (_FOLDER / "index.html").read_text().replace("static/", f"static/{version}/")

    async def page(self, _: Request) -> Response:
        return HTMLResponse(self._page)

    async def file(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in self._files:
            return Response(status_code=404)
        media_type = _MEDIA_TYPES[Path(name).suffix]
        return Response(self._files[name], headers=_CACHE_FOREVER, media_type=media_type)
