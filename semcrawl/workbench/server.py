"""Serves the workbench on loopback."""

import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from semcrawl.errors import InputError
from semcrawl.garbage import collect_seldom
from semcrawl.workbench.app import create_app

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765  # the browser remembers the language and the judge's name by port
CLOSING_SECONDS = 5  # for requests under way


def serve(folder: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Run until Ctrl-C. `announce` gets the address as soon as a browser may connect."""
    app = create_app(folder)
    collect_seldom()
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        config = uvicorn.Config(
            app,
            log_level="warning",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=CLOSING_SECONDS,
        )
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Choose another, or omit --port.") from None
