"""The connection pool behind a SOCKS proxy."""

import asyncio
from ssl import SSLContext
from typing import Any

import aiohttp
import python_socks
from aiohttp.client_proto import ResponseHandler
from python_socks.async_.asyncio import Proxy
from yarl import URL

from semcrawl.errors import FetchError
from semcrawl.outcomes import Outcome
from semcrawl.web.connections import Pool
from semcrawl.web.proxies import proxy_failure

# SOCKS5's replies from "network unreachable" to "TTL expired", and SOCKS4's "rejected or failed".
_TARGET_UNREACHABLE = frozenset({3, 4, 5, 6, 0x5B})


class SocksPool(Pool):
    """Names are resolved by the proxy."""

    def __init__(self, proxy: URL) -> None:
        super().__init__()
        self._proxy = proxy

    async def _create_connection(self, req: aiohttp.ClientRequest, traces: Any, timeout: Any) -> ResponseHandler:
        proxy, host = self._proxy, req.url.raw_host or ""
        kind = python_socks.ProxyType[proxy.scheme.upper()]
        tunnel = Proxy(kind, proxy.host or "", proxy.port or 0, proxy.user, proxy.password, rdns=True)
        try:
            sock = await tunnel.connect(host, req.url.port or 0)
        except OSError as error:
            raise proxy_failure(proxy, "cannot be reached") from error
        except (python_socks.ProxyError, EOFError) as error:
            if getattr(error, "error_code", None) in _TARGET_UNREACHABLE:
                raise FetchError(Outcome.CONNECTION_FAILED, f"the proxy could not reach {host}") from error
            raise proxy_failure(proxy, "refused the connection or the password") from error
        tls = req.ssl if isinstance(req.ssl, SSLContext) else None  # the transport gives one for https alone
        _, protocol = await asyncio.get_running_loop().create_connection(
            self._factory, sock=sock, ssl=tls, server_hostname=host.rstrip(".") if tls else None
        )
        return protocol
