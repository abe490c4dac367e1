"""Makes a large crawl with no network, straight through the store's writer.

Its text is drawn from jieba's dictionary at the words' own frequencies, with the shipped topic's terms mixed in.
Scores are drawn too, so the crawl serves to measure speed and memory alone.
"""

import sqlite3
import time
from pathlib import Path

import numpy as np

from semcrawl.config import load_config
from semcrawl.engine.adoption import adopt
from semcrawl.fingerprints import fingerprint
from semcrawl.outcomes import Outcome
from semcrawl.packing import LinkColumns, compress, pack_links
from semcrawl.records import Document, Match, Score
from semcrawl.store.database import own_folder
from semcrawl.store.topics import current_version, load_topic
from semcrawl.store.writer import Attempt, Writer
from semcrawl.topic import build_topic
from semcrawl.topic.dictionary import package_file
from semcrawl.visits import Content, Visit

HOSTS = 2000
LINKS = 60  # a page
MEDIAN_WORDS = 550  # some 1,200 characters on average, as in news
ON_TOPIC_SHARE = 0.5
COMMIT_PAGES = 1000
OTHER_WORDS = {"，": 0.07, "。": 0.03, "。\n": 0.008, " China ": 0.001, " 2024 ": 0.002, " Peking opera ": 0.0001}


class PageMaker:
    def __init__(self, database: sqlite3.Connection) -> None:
        version = current_version(database).version
        self.writer = Writer(database, version)
        self._random = np.random.default_rng(self.writer.last_fetch)
        self._terms = [term for term in load_topic(database, version).terms if term.is_strong]
        lines = [line.split() for line in package_file("jieba", "dict.txt").read_text("utf-8").splitlines()]
        counts = np.array([int(line[1]) for line in lines], float)
        self._words = np.array([*(line[0] for line in lines), *OTHER_WORDS], object)
        self._odds = np.concatenate([counts / counts.sum(), list(OTHER_WORDS.values())]).cumsum()
        self._links = pack_links(
            LinkColumns(["更多"] * LINKS, [""] * LINKS, np.zeros(LINKS, np.uint16), np.zeros(LINKS, np.uint8))
        )

    def add_page(self) -> None:
        random, url_id = self._random, self.writer.last_fetch
        host = f"www.site{int(HOSTS ** random.random())}.example"
        url = f"http://{host}/news/{url_id}.html"
        self.writer.add_urls([url], int(random.integers(url_id)) if url_id else None)
        attempt = Attempt(url_id, url, host, 0.5, {})
        if random.random() < 0.02:
            self.writer.add_fetch(attempt, Visit(Outcome.NOT_FOUND, "HTTP 404", 404), time.time(), settled=True)
            self.add_page()
            return
        document, score = self._page(url)
        content = Content(document, score, fingerprint(document.title, document.text), None, [], None, self._links)
        body = compress(f"<title>{document.title}</title><p>{document.text}".encode())
        visit = Visit(Outcome.OK, "", 200, {"content-type": "text/html; charset=utf-8"}, body, content)
        self.writer.add_fetch(attempt, visit, time.time(), settled=True)
        self.writer.add_content(attempt, visit, (url_id * random.random(LINKS) ** 3).astype(np.int32), None, None)

    def _page(self, url: str) -> tuple[Document, Score]:
        random = self._random
        on_topic = random.random() < ON_TOPIC_SHARE
        length = 20 + int(random.lognormal(np.log(MEDIAN_WORDS), 0.7))
        words = self._words[self._odds.searchsorted(random.random(length) * self._odds[-1])]
        chosen = (len(self._terms) * random.random(random.integers(3, 14) if on_topic else 1) ** 2).astype(int)
        terms = [self._terms[number] for number in dict.fromkeys(chosen)]
        for term in terms:
            words[random.integers(length, size=3)] = term.term
        title = terms[0].term * on_topic + "".join(words[:8]).replace("\n", "")
        relevance = round((on_topic + random.random()) / 2, 4)
        matches = [Match(term.term, term.concept, term.weight, {"body": 3}) for term in terms]
        concepts = list(dict.fromkeys(term.concept for term in terms if term.iri))
        return Document(url, title, "".join(words[8:])), Score(relevance, relevance, matches, concepts)


def make_crawl(folder: Path, pages: int) -> None:
    config = load_config("traditional-culture")
    with own_folder(folder) as database:
        adopt(database, config, build_topic(config.topic))
        maker = PageMaker(database)
        maker.writer.add_seeds([0])
        for number in range(1, pages + 1):
            maker.add_page()
            if number % COMMIT_PAGES == 0 or number == pages:
                maker.writer.commit(queued=0)
        maker.writer.write_pageranks(np.random.default_rng(0).lognormal(0, 1, maker.writer.last_fetch))
