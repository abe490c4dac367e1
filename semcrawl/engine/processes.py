"""A worker in a child process.

`multiprocessing` would run the user's script again in each child, so the child is a plain `python -c`. The two talk
over a loopback connection, which asyncio handles alike on every system. Each first proves itself with a secret.
"""

import asyncio
import json
import os
import secrets
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from semcrawl.engine.breadcrumb import new_name, pick_up, temporary_path

LOOPBACK = "127.0.0.1"
SECRET_BYTES = 32
READ_BUFFER = 1 << 22  # a few batches
POLL = 0.01  # seconds between looks at a child that is starting or ending
GRACE = 3.0  # seconds in which a child may close its connections and its browser
_BOOTSTRAP = (
    "import json, sys; sys.path[:], *details = json.load(sys.stdin); "
    "from semcrawl.engine.processes import serve; serve(*details)"
)


class Connection:
    """Whole messages over a stream."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        writer.transport.set_write_buffer_limits(0)  # or uvloop would hold messages back until the loop has turned

    async def exchange_secrets(self, own: str, expected: str, first: bool) -> bool:
        if first:
            self._writer.write(own.encode())
        try:
            proven = secrets.compare_digest(await self._reader.readexactly(len(expected)), expected.encode())
        except (EOFError, OSError):
            return False
        if proven and not first:
            self._writer.write(own.encode())
        return proven

    def send(self, message: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(len(message).to_bytes(4) + message)

    async def receive(self) -> bytes:
        try:
            return await self._reader.readexactly(int.from_bytes(await self._reader.readexactly(4)))
        except (EOFError, OSError):
            raise EOFError("its process ended") from None

    def close(self) -> None:
        self._writer.transport.abort()


class ProcessChannel:
    def __init__(self, setup: bytes) -> None:
        self._setup = setup
        self._secrets = secrets.token_hex(SECRET_BYTES), secrets.token_hex(SECRET_BYTES)
        self._breadcrumb = temporary_path(new_name())
        self._process: subprocess.Popen[bytes] | None = None
        self._connection: Connection | None = None

    async def open(self) -> None:
        listener = await asyncio.start_server(self._admit, LOOPBACK, 0, limit=READ_BUFFER)
        try:
            details = [list(map(str, sys.path)), listener.sockets[0].getsockname()[1], *self._secrets]
            process = self._process = _start_child()
            assert process.stdin
            with process.stdin:
                process.stdin.write(json.dumps([*details, str(self._breadcrumb)]).encode())
            while self._connection is None:
                if process.poll() is not None:
                    raise EOFError(f"its process ended with code {process.returncode}")
                await asyncio.sleep(POLL)
        finally:
            listener.close()
        self.send(self._setup)

    async def _admit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = Connection(reader, writer)
        if await connection.exchange_secrets(*self._secrets, first=False):
            self._connection = connection
        else:
            connection.close()

    def send(self, message: bytes) -> None:
        assert self._connection
        self._connection.send(message)

    async def receive(self) -> bytes:
        assert self._connection
        return await self._connection.receive()

    async def close(self, gently: bool) -> str | None:
        if process := self._process:
            try:
                if gently and self._connection:
                    self._connection.close()
                    with suppress(subprocess.TimeoutExpired):
                        await asyncio.to_thread(process.wait, GRACE)
            finally:
                process.kill()
                process.wait()
                if self._connection:
                    self._connection.close()
        return pick_up(self._breadcrumb)


def _start_child() -> subprocess.Popen[bytes]:
    # In a group of its own, so that Ctrl-C reaches only the coordinator, which then ends it in good order.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOTSTRAP],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env={"OPENBLAS_NUM_THREADS": "1"} | dict(os.environ),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def serve(port: int, parent_secret: str, own_secret: str, breadcrumb: str) -> None:
    """The child's whole life. It ends when the connection does, however the coordinator went."""
    from semcrawl.engine.run import run_in_new_loop
    from semcrawl.engine.service import Service

    async def converse(connection: Connection) -> None:
        if not await connection.exchange_secrets(own_secret, parent_secret, first=True):
            return
        setup = await connection.receive()
        service = Service(Path(breadcrumb), connection.send)

        async def listen() -> None:
            while True:
                service.accept(await connection.receive())

        await asyncio.gather(service.serve(setup), listen())

    async def connect() -> None:
        with closing(Connection(*await asyncio.open_connection(LOOPBACK, port))) as connection:
            await converse(connection)

    with suppress(EOFError, ConnectionError):
        run_in_new_loop(connect())
