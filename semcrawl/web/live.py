"""The transport that reaches the real web: httpx's interface over aiohttp, whose pool costs far less CPU."""

import asyncio
import errno
import re
import ssl
from collections.abc import AsyncIterator, Container, Sequence
from contextlib import suppress

import aiohttp
import httpx
from yarl import URL

from semcrawl.errors import FetchError
from semcrawl.outcomes import Outcome
from semcrawl.settings import NetworkSettings
from semcrawl.web.connections import Attempt, GuardedResolver, Pool, allow_sockets, attempt
from semcrawl.web.guard import is_loopback, literal_address, permits, refusal
from semcrawl.web.headers import MAX_HEAD_BYTES
from semcrawl.web.proxies import Proxies, proxy_failure
from semcrawl.web.tls import handshake_dropped, tls_context, tls_failure

READ_AHEAD_BYTES = 512 * 1024  # more than a page, so that the socket is seldom paused and resumed
MAX_HEADERS = 1000  # some sites send one for each of a hundred cookies
PROXIED_DNS_SECONDS = 2  # behind a proxy, our own name server may never answer
# A cookie for a domain under which unrelated sites register, such as cn or edu.cn.
_FOR_A_REGISTRY = re.compile(
    r";\s*domain\s*=\s*\.?(?:[a-z]+|(?:com|edu|gov|org|net|mil|idv|[a-z]{2})\.[a-z]{2})\s*(?:;|$)", re.IGNORECASE
)


class LiveTransport(httpx.AsyncBaseTransport):
    """Sends one request and follows no redirect. The body keeps its content encoding."""

    def __init__(self, network: NetworkSettings, insecure_hosts: Container[str] = ()) -> None:
        allow_sockets(network.concurrency)
        self._allowed = network.allow_networks
        self._dns_seconds = min(PROXIED_DNS_SECONDS, network.timeout / 4)
        self._insecure_hosts = insecure_hosts
        self._proxies = Proxies(network.proxy)
        self._resolver = GuardedResolver(self._allowed)
        self._sessions: dict[URL | None, aiohttp.ClientSession] = {}  # by proxy
        self._cookies = _CookieJar(unsafe=True, quote_cookie=False)  # unsafe: hosts may be numeric
        self._cleared_names: set[str] = set()

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = URL(text := str(request.url), encoded=True)
        if text.endswith("?") and not url.raw_query_string:  # yarl drops an empty query, which a server may ask for
            url = url.with_path(f"{url.raw_path}?", encoded=True)
        host = url.host_subcomponent or ""
        proxy = self._proxies.choose(url.scheme, host, url.port) if self._proxies.by_scheme else None
        if address := literal_address(host):
            if not permits(address, self._allowed, named=False):
                raise refusal(host, [address])
        elif proxy and host not in self._cleared_names:
            await self._clear_name(host)

        insecure = url.scheme == "https" and host in self._insecure_hosts
        secure_proxy = proxy is not None and proxy.scheme == "https"
        if secure_proxy and insecure:  # aiohttp would not check the proxy's certificate either
            raise FetchError(Outcome.BAD_CERTIFICATE, "insecure_tls cannot be used through an https:// proxy")

        session = self._sessions.get(proxy) or self._open_session(proxy)
        attempt.set(Attempt())
        try:
            answer = await session.get(
                url,
                headers=request.headers.multi_items(),
                allow_redirects=False,
                ssl=tls_context(insecure) if secure_proxy or url.scheme == "https" else True,
            )
        except (aiohttp.ClientError, OSError) as error:
            raise _failure(error, host, proxy) from error
        if proxy and answer.status == 407:
            answer.close()
            raise proxy_failure(proxy, "wants a user name and password that it knows")
        return httpx.Response(answer.status, headers=answer.raw_headers, stream=_Body(answer))

    async def aclose(self) -> None:
        for session in self._sessions.values():
            await session.close()
        await self._resolver.close()

    async def _clear_name(self, host: str) -> None:
        """The proxy resolves names itself, so all we can do is to refuse those that we know to be private."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._dns_seconds):
                    await self._resolver.resolve("localhost" if is_loopback(host) else host)
        except FetchError as error:
            if error.outcome is Outcome.PRIVATE_ADDRESS:
                raise
        self._cleared_names.add(host)

    def _open_session(self, proxy: URL | None) -> aiohttp.ClientSession:
        is_socks = proxy is not None and proxy.scheme.startswith("socks")
        if proxy is None:
            pool = Pool(resolver=self._resolver, socket_factory=self._resolver.open_socket)
        elif is_socks:
            from semcrawl.web.socks import SocksPool

            pool = SocksPool(proxy)
        else:
            pool = Pool()
        session = self._sessions[proxy] = aiohttp.ClientSession(
            connector=pool,
            proxy=None if is_socks else proxy,
            cookie_jar=self._cookies,
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
            read_bufsize=READ_AHEAD_BYTES,
            max_line_size=MAX_HEAD_BYTES,
            max_field_size=MAX_HEAD_BYTES,
            max_headers=MAX_HEADERS,
        )
        return session


class _CookieJar(aiohttp.CookieJar):
    def update_cookies_from_headers(self, headers: Sequence[str], response_url: URL) -> None:
        """Keep a registry's cookie for its sender alone, and drop those that could not be sent back."""
        lines = [_FOR_A_REGISTRY.sub(";", line) for line in headers if line.isprintable()]
        super().update_cookies_from_headers(lines, response_url)


class _Body(httpx.AsyncByteStream):
    def __init__(self, answer: aiohttp.ClientResponse) -> None:
        self._answer = answer

    async def __aiter__(self) -> AsyncIterator[bytes]:
        content = self._answer.content
        try:
            while chunk := await content.readany():
                yield chunk
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            yield content._read_nowait(-1)  # once the connection breaks, the public methods withhold what had arrived
            raise httpx.ReadError("the body was cut short") from error

    async def aclose(self) -> None:
        self._answer.close()  # a connection whose body was read to the end is back in the pool already


def _failure(error: Exception, host: str, proxy: URL | None) -> FetchError:
    """aiohttp's own messages are left out: they may quote a proxy's password or a cookie."""
    if proxy and isinstance(error, aiohttp.ClientHttpProxyError):
        if error.status >= 500:
            return FetchError(Outcome.CONNECTION_FAILED, f"the proxy could not reach {host} (status {error.status})")
        return proxy_failure(proxy, f"refused with status {error.status}")
    if (
        proxy
        and isinstance(error, aiohttp.ClientConnectorError)
        and (error.host, error.port) == (proxy.raw_host, proxy.port)
    ):
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            return proxy_failure(proxy, "has a certificate that is not trusted")
        if isinstance(error, aiohttp.ClientSSLError):
            return proxy_failure(proxy, "does not speak TLS, so its address should begin with http://")
        return proxy_failure(proxy, "cannot be reached")
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, aiohttp.ClientError):
            return tls_failure(cause, host)
        cause = cause.__cause__
    if isinstance(error, aiohttp.ClientResponseError):
        return FetchError(Outcome.BAD_RESPONSE, "the answer is not valid HTTP")
    if isinstance(error, TimeoutError):
        return FetchError(Outcome.TIMEOUT, f"{host} did not answer")
    if isinstance(error, aiohttp.ClientConnectorError):
        if isinstance(error.os_error, ConnectionRefusedError):
            return FetchError(Outcome.CONNECTION_FAILED, f"{host} refused the connection")
        if isinstance(error.os_error, ConnectionResetError):
            return handshake_dropped(host)
        code = errno.errorcode.get(error.errno or 0, "no reason given")
        return FetchError(Outcome.CONNECTION_FAILED, f"{host} cannot be reached ({code})")
    return FetchError(Outcome.CONNECTION_FAILED, f"{host} closed the connection without an answer")
