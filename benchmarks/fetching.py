"""CPU time of one fetch on the portal web: semcrawl's Fetcher, live and replayed, beside bare aiohttp and httpx."""

import asyncio
import statistics
import subprocess
import sys
import time
from pathlib import Path

import aiohttp
import httpx
import uvloop

from benchmarks.testweb import SHARED
from semcrawl.settings import NetworkSettings
from semcrawl.web.fetching import Fetcher
from semcrawl.web.replay import ReplayTransport

TESTWEB = [sys.executable, str(SHARED / "testweb" / "testweb")]
NETWORK = NetworkSettings(allow_networks=["127.0.0.0/8"], proxy="")
PARALLEL = 32
ROUNDS = 5


async def milliseconds_a_page(get, close, urls):
    waiting = iter(urls)

    async def work():
        for url in waiting:
            await get(url)

    start = time.process_time()
    await asyncio.gather(*(work() for _ in range(PARALLEL)))
    spent = time.process_time() - start
    await close()
    return 1000 * spent / len(urls)


async def with_fetcher(urls, transport=None):
    fetcher = Fetcher(NETWORK, {}, transport)
    return await milliseconds_a_page(fetcher.get, fetcher.aclose, urls)


async def with_aiohttp(urls):
    session = aiohttp.ClientSession()

    async def get(url):
        await (await session.get(url)).read()

    return await milliseconds_a_page(get, session.close, urls)


async def with_httpx(urls):
    client = httpx.AsyncClient(trust_env=False, timeout=60)
    return await milliseconds_a_page(client.get, client.aclose, urls[:500])


def main():
    warc = Path(subprocess.check_output([*TESTWEB, "warc", "portal"], encoding="utf-8").strip())
    start = time.process_time()
    archive = ReplayTransport([warc])
    urls = archive.urls()
    print(f"indexing {warc.stat().st_size / 1e6:.0f} MB, {len(urls)} pages: {time.process_time() - start:.2f} s")
    clients = {
        "semcrawl, replay": lambda: with_fetcher(urls, archive),
        "semcrawl, live": lambda: with_fetcher(urls),
        "bare aiohttp": lambda: with_aiohttp(urls),
        "bare httpx": lambda: with_httpx(urls),
    }
    with subprocess.Popen([*TESTWEB, "serve", "portal"], stdout=subprocess.PIPE) as server:
        try:
            if not server.stdout.readline():
                sys.exit("the test web did not start")
            rounds = [{name: uvloop.run(run()) for name, run in clients.items()} for _ in range(ROUNDS)]
        finally:
            server.terminate()
    for name in clients:
        print(f"{name}: {statistics.median(costs[name] for costs in rounds):.2f} ms a page")


if __name__ == "__main__":
    main()
