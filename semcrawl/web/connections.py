"""aiohttp's connection pool, made safe and polite: guarded addresses, few idle sockets, no hasty resending."""

import asyncio
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from ipaddress import ip_address
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection

from semcrawl.errors import FetchError
from semcrawl.outcomes import Outcome
from semcrawl.web.guard import Network, permits, refusal
from semcrawl.web.mending import ForgivingHandler

MAX_IDLE_SOCKETS = 512  # a new connection costs as much CPU as a request, and with TLS several times more
OTHER_FILES = 256  # room for the database, the workers' pipes and the libraries
KEEP_ALIVE_SECONDS = 10  # outlasts usual delays, and is too short for a router to forget the connection
DNS_CACHE_SECONDS = 300  # a usual lifetime of a DNS record
DNS_THREADS = 64  # a dead name server holds a thread for many seconds, and asyncio's own pool has a handful


@dataclass(slots=True)
class Attempt:
    """What has happened so far to the request that the current task is making."""

    sent: bool = False
    idle_seconds: float | None = None  # of the connection that it went over; None for a new one


attempt: ContextVar[Attempt] = ContextVar("attempt")


def allow_sockets(concurrency: int) -> None:
    """Raise this process's limit on open files if it is too low, as macOS's 256 is."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = concurrency + MAX_IDLE_SOCKETS + OTHER_FILES
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))


class Pool(aiohttp.TCPConnector):
    def __init__(self, **options: Any) -> None:
        super().__init__(limit=0, keepalive_timeout=KEEP_ALIVE_SECONDS, ttl_dns_cache=DNS_CACHE_SECONDS, **options)
        handler: type[ResponseHandler] = ForgivingHandler
        self._factory = partial(handler, loop=asyncio.get_running_loop())
        self._idle_since: dict[ResponseHandler, float] = {}

    async def connect(self, req: aiohttp.ClientRequest, traces: Any, timeout: aiohttp.ClientTimeout) -> Connection:
        """aiohttp calls this a second time for a request whose connection was closed with no answer."""
        current = attempt.get()
        if current.sent:
            if current.idle_seconds is None:
                raise aiohttp.ServerDisconnectedError
            # Most likely the server was closing an idle connection and never saw the request. In case it did, wait
            # as long again as the connection was idle: that is at least the delay which the caller keeps.
            await asyncio.sleep(current.idle_seconds)
        while True:
            connection = await super().connect(req, traces, timeout)
            protocol = connection.protocol
            assert isinstance(protocol, ForgivingHandler)
            since = self._idle_since.pop(protocol, None)
            if since is None or not current.sent:
                break
            connection.close()  # it may be as stale as the last
        protocol.expect_answer()
        current.sent = True
        current.idle_seconds = None if since is None else time.monotonic() - since
        connection.add_callback(partial(self._rest, protocol))
        return connection

    def _rest(self, protocol: ResponseHandler) -> None:
        self._idle_since[protocol] = time.monotonic()
        if len(self._idle_since) > MAX_IDLE_SOCKETS:
            oldest = next(iter(self._idle_since))
            del self._idle_since[oldest]
            oldest.abort()


class GuardedResolver(AbstractResolver):
    """Gives only the addresses of a name that may be fetched."""

    def __init__(self, allowed: tuple[Network, ...]) -> None:
        self._allowed = allowed
        self._threads = ThreadPoolExecutor(DNS_THREADS, "semcrawl-dns")

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        try:
            found = await asyncio.get_running_loop().run_in_executor(
                self._threads, socket.getaddrinfo, host, port, family, socket.SOCK_STREAM
            )
        except (OSError, UnicodeError) as error:
            raise FetchError(Outcome.DNS_FAILED, f"no address was found for {host}") from error
        families = {ip_address(place[0]): kind for kind, _, _, _, place in found}
        permitted = [
            ResolveResult(
                hostname=host, host=str(address), port=port, family=kind, proto=0, flags=socket.AI_NUMERICHOST
            )
            for address, kind in families.items()
            if permits(address, self._allowed, named=True)
        ]
        if not permitted:
            raise refusal(host, families)
        return permitted

    def open_socket(self, target: aiohttp.AddrInfoType) -> socket.socket:
        """The last word, on the very address that is about to be connected to."""
        family, kind, protocol, _, place = target
        address = ip_address(place[0])
        if not permits(address, self._allowed, named=True):
            raise refusal(str(address), [address])
        return socket.socket(family, kind, protocol)

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
