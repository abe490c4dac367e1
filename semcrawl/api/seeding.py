"""Finds and ranks the pages to start a crawl from."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from semcrawl.api.arguments import ConfigLike, Location, as_config, listed
from semcrawl.api.aside import run_aside
from semcrawl.api.named_pages import failure_notes, fetch_pages
from semcrawl.config.editing import append_seeds, file_for_seeds
from semcrawl.errors import InputError
from semcrawl.files import replacing
from semcrawl.settings import Config
from semcrawl.study.starting.leads import Leads
from semcrawl.study.starting.ranking import Seed, rank_seeds
from semcrawl.study.starting.saved import read_leads
from semcrawl.study.starting.searxng import search
from semcrawl.topic import Topic, build_topic
from semcrawl.urls import Scope

__all__ = ["FoundSeeds", "Seed", "find_seeds"]

FETCHED_A_SEED = 2  # candidates fetched for each seed asked for, since some will be dead or off the topic


@dataclass(frozen=True, slots=True)
class FoundSeeds:
    seeds: list[Seed]  # best first
    unresolved: int  # results whose address only the search engine could tell
    added: list[str]  # to the configuration
    notes: list[str]


def find_seeds(
    config: ConfigLike,
    files: Location | Iterable[Location] = (),
    searxng: str | None = None,
    *,
    limit: int = 30,
    queries: int = 20,
    min_relevance: float = 0.0,
    fetch: bool = False,
    out: Location | None = None,
    add: bool = False,
) -> FoundSeeds:
    """Rank start pages from a SearXNG instance, saved Baidu or Bing results, bookmarks and lists.

    No result is fetched unless `fetch` is set. `out` names a new seed list, and `add` puts them in the configuration.
    """
    config = as_config(config)
    paths = [Path(file) for file in listed(files)]
    if not paths and not searxng:
        raise InputError(
            "Say where to look: --searxng http://localhost:8080 for a SearXNG instance, "
            "or --from FILE for a saved page of Baidu or Bing results, a bookmarks file or a list."
        )
    if min(limit, queries) < 1 or not 0 <= min_relevance <= 1:
        raise InputError("--limit and --queries must be at least 1, and --min-relevance from 0 to 1.")
    if out is not None and (Path(out).exists() or Path(out).suffix.lower() != ".txt"):
        raise InputError(f"{out} exists, or does not end in .txt. Name a new file, such as seeds.txt, with -o.")
    if add:
        file_for_seeds(config)
    topic, leads = build_topic(config.topic), Leads()
    for path in paths:
        read_leads(path, leads)
    if searxng:
        run_aside(search(searxng, _query_weights(topic), queries, config, leads))
    ranked = _rank(leads, topic, config, FETCHED_A_SEED * limit if fetch else 0)
    seeds = [seed for seed in ranked if seed.relevance >= min_relevance][:limit]
    notes = leads.messages
    if len(seeds) < len(ranked):
        notes.append(f"These are the best {len(seeds):,} of {len(ranked):,} addresses.")
    if blank := sum(not seed.relevance for seed in seeds):
        cure = "--min-relevance 0.1 leaves them out" + ("" if fetch else ", and --fetch judges the pages themselves")
        notes.append(f"With no sign of the topic: {blank:,} of these. {cure}.")
    if out is not None and seeds:
        with replacing(out) as draft:
            draft.write_text("".join(f"{seed.url}  # {seed.title}".rstrip(" #") + "\n" for seed in seeds), "utf-8")
    added = append_seeds(config, (seed.url for seed in seeds)) if add else []
    return FoundSeeds(seeds, leads.unresolved, added, notes)


def _query_weights(topic: Topic) -> dict[str, float]:
    """The keywords, or else the names in the ontology."""
    strong = [term for term in topic.terms if term.is_strong and not term.is_guessed]
    return {term.term: term.weight for term in [term for term in strong if term.source == "keyword"] or strong}


def _rank(leads: Leads, topic: Topic, config: Config, to_fetch: int) -> list[Seed]:
    scope = Scope(config.crawl)
    found = [lead for lead in leads.found if scope.allows(lead.url)]
    if outside := len({lead.url for lead in leads.found}) - len({lead.url for lead in found}):
        leads.notes.append(f"Left out, as outside the crawl's domains or URL patterns: {outside:,}.")
    ranked = rank_seeds(found, topic, {})
    if not to_fetch:
        return ranked
    pages, failures = fetch_pages([seed.url for seed in ranked[:to_fetch]], config)
    leads.notes += failure_notes(failures)
    return rank_seeds((lead for lead in found if lead.url in pages), topic, pages)
