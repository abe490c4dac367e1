"""Fetching from synchronous tests."""

import asyncio
import socket

from semcrawl.errors import FetchError
from semcrawl.settings import HostSettings, NetworkSettings
from semcrawl.web.fetching import Fetcher


def with_fetcher(use, hosts=None, transport=None, run=asyncio.run, **network):
    async def main():
        settings = NetworkSettings(**{"allow_networks": ["127.0.0.0/8"], "proxy": "", "timeout": 5} | network)
        fetcher = Fetcher(settings, {host: HostSettings(**own) for host, own in (hosts or {}).items()}, transport)
        try:
            return await use(fetcher)
        finally:
            await fetcher.aclose()

    return run(main())


def fetch_all(urls, pause=0, **options):
    """The Response or the FetchError of each URL, fetched in turn by one Fetcher."""

    async def use(fetcher):
        results = []
        for url in urls:
            try:
                results.append(await fetcher.get(url))
            except FetchError as error:
                results.append(error)
            await asyncio.sleep(pause)
        return results

    return with_fetcher(use, **options)


def fetch(url, **options):
    return fetch_all([url], **options)[0]


def resolve_names(monkeypatch, names):
    """Stand in for DNS, so that no look-up leaves the machine."""
    real = socket.getaddrinfo

    def look_up(host, port, *options, **more):
        addresses = names.get(host, [host] if host.startswith("127.") else [])
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        return [found for address in addresses for found in real(address, port, socket.AF_UNSPEC, socket.SOCK_STREAM)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
