"""Decides where the workers run, and what they fetch from."""

import sqlite3
from functools import partial
from pathlib import Path

from semcrawl.engine.breadcrumb import Breadcrumb, pick_up
from semcrawl.engine.messages import encode
from semcrawl.engine.pool import Channel, Pool, Quarantine
from semcrawl.engine.processes import ProcessChannel
from semcrawl.engine.worker import Worker, Workers
from semcrawl.settings import Config
from semcrawl.store.database import get_meta, set_meta, transaction
from semcrawl.topic import Topic
from semcrawl.visits import Job, Visit
from semcrawl.web.fetching import Fetcher

DEFAULT_WORKERS = 1
BREADCRUMB_NAME = "crawl.reading"
KEPT_SUSPECTS = 100  # most were merely being read when the crawl was killed


def make_worker(config: Config, topic: Topic) -> Worker:
    """Call it inside the event loop in which the worker will run."""
    transport = None
    if config.network.replay:
        from semcrawl.web.replay import ReplayTransport

        transport = ReplayTransport([config.network.replay])
    return Worker(config, topic, Fetcher(config.network, config.hosts, transport))


async def open_workers(config: Config, topic: Topic) -> Workers:
    if config.network.replay:  # it takes one page at a time
        return make_worker(config, topic)
    if config.ray is not None:
        from semcrawl.engine.cluster import join_cluster

        return await join_cluster(config.ray, _setup(config, topic), config.crawl.workers)
    size = config.crawl.workers or DEFAULT_WORKERS
    if size == 1:
        return make_worker(config, topic)
    pool = Pool(partial(_launch_process, config, topic), size)
    await pool.start()
    return pool


def _setup(config: Config, topic: Topic) -> bytes:
    return encode((config, topic.to_json()))


def _launch_process(config: Config, topic: Topic, _place: int) -> Channel:
    return ProcessChannel(_setup(config, topic))


class GuardedWorker:
    """The worker in this process. A page that it was reading when an earlier run died is read in a child instead."""

    def __init__(
        self, worker: Worker, config: Config, topic: Topic, database: sqlite3.Connection, folder: Path
    ) -> None:
        self._worker = worker
        self._quarantine = Quarantine(partial(_launch_process, config, topic))
        suspects = get_meta(database, "suspects", [])
        if suspect := pick_up(folder / BREADCRUMB_NAME):
            suspects = [*suspects, suspect][-KEPT_SUSPECTS:]
            with transaction(database):
                set_meta(database, suspects=suspects)
        self._quarantine.suspects.update(suspects)
        self._breadcrumb = worker.lockstep.breadcrumb = Breadcrumb(folder / BREADCRUMB_NAME)

    async def run(self, job: Job) -> Visit:
        if job.url in self._quarantine.suspects:
            return await self._quarantine.run(job)
        return await self._breadcrumb.follow(job.url, self._worker.run(job))

    async def aclose(self) -> None:
        """The worker itself stays open."""
        await self._quarantine.aclose()
        self._breadcrumb.close()
