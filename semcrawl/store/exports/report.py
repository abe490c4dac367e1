"""One HTML page that needs no other file: the topic, the method, the figures and the top pages."""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from semcrawl.store.exports.selection import Selection
from semcrawl.store.overview import count_by_relevance, count_concepts, read_best_hosts, read_harvest_curve
from semcrawl.store.pages import PageFilter, count_pages, iso_time, read_pages
from semcrawl.store.status import read_status
from semcrawl.text import HAN

TOP_PAGES = 30
TOP_ROWS = 12  # of concepts, hosts and seeds
RELEVANCE_BINS = 20
CURVE_POINTS = 120


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    count: int


def write_report(selection: Selection, path: Path, measured: object | None) -> int:
    """`measured` is the report on precision, if the crawl has labels."""
    database, which, terms = selection.database, selection.which, selection.topic.terms
    concepts = [Bar(name, count.own) for name, count in count_concepts(database, which).items() if count.own]
    first, last = database.execute("SELECT min(fetched_at), max(fetched_at) FROM fetches").fetchone()
    seeds = [url for (url,) in database.execute("SELECT url FROM seeds JOIN urls ON id = url_id ORDER BY id")]
    chosen = count_pages(database, which)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"count": "{:,}".format, "share": "{:.1%}".format, "score": "{:.2f}".format}
    page = environment.from_string(Path(__file__).with_suffix(".html").read_text("utf-8")).render(
        source=selection.provenance,
        chinese=bool(HAN.search(selection.provenance.topic)),
        status=read_status(database),
        measured=measured,
        filtered=which != PageFilter(),
        chosen=chosen,
        today=iso_time(time.time())[:10],
        days=list(dict.fromkeys(iso_time(moment)[:10] for moment in (first, last) if moment)),
        keywords=[term.term for term in terms if term.source == "keyword"],
        excluded=[term.term for term in terms if term.source == "exclude"],
        term_counts=Counter(term.source for term in terms),
        concept_total=len(selection.topic.ontology.concepts),
        concepts_found=len(concepts),
        concepts=sorted(concepts, key=lambda bar: -bar.count)[:TOP_ROWS],
        hosts=[Bar(row.host, row.on_topic) for row in read_best_hosts(database, TOP_ROWS, which) if row.on_topic],
        curve=read_harvest_curve(database, CURVE_POINTS),
        bins=count_by_relevance(database, RELEVANCE_BINS),
        seeds=seeds[:TOP_ROWS],
        seed_total=len(seeds),
        pages=list(read_pages(database, which, limit=TOP_PAGES)),
    )
    path.write_text(page, "utf-8")
    return chosen
