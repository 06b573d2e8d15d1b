"""Serving the explorer page. Its files hold no data, so they need no key."""

from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

_FOLDER = Path(__file__).parent / "page"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    # The browser then loads nothing from other hosts, and lets no string become markup.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def page_routes() -> list[Route]:
    """Return a route for each file of the page: its HTML at /, and the others under /page/."""
    return [
        Route(
            "/" if file.suffix == ".html" else f"/page/{file.relative_to(_FOLDER).as_posix()}",
            Response(file.read_bytes(), headers=_HEADERS, media_type=_TYPES[file.suffix]),
            methods=["GET"],
        )
        for file in _FOLDER.rglob("*")
        if file.suffix in _TYPES
    ]
