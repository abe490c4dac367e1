"""Starts a topic from example pages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from semcrawl.api.arguments import Location, listed
from semcrawl.api.named_pages import failure_notes, fetch_pages
from semcrawl.api.scoring import read_documents
from semcrawl.api.topics import new_topic
from semcrawl.config import parse_config
from semcrawl.config.starter import starter_path
from semcrawl.errors import InputError
from semcrawl.files import printable
from semcrawl.records import Document
from semcrawl.study.starting.keywords import extract_keywords, merge_keywords
from semcrawl.study.starting.leads import Leads, true_address
from semcrawl.study.starting.ranking import Seed
from semcrawl.study.starting.saved import holds_leads, read_leads
from semcrawl.urls import seed_url

__all__ = ["StartedTopic", "topic_from_examples"]

MOST_FETCHED = 300  # example addresses; far fewer make a topic, and more is likely a whole bookmarks file
_TYPED_ADDRESS = re.compile(r"https?[:：]|www\.", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class StartedTopic:
    path: Path
    keywords: dict[str, float]
    examples: int  # how many were read
    seeds: list[str]
    notes: list[str]


def topic_from_examples(
    examples: Location | Iterable[Location | Seed],
    name: str | None = None,
    path: Location | None = None,
    keywords: Sequence[str] | Mapping[str, float] = (),
    ontologies: Sequence[Location] = (),
    concepts: Sequence[str] = (),
    seeds: Sequence[str] = (),
    allow_networks: Sequence[str] = (),
) -> StartedTopic:
    """As `new_topic`, with keywords drawn from examples: files, folders, URLs, and files that list URLs.

    The examples that are fetched become seeds. With no name, the topic takes that of its first keyword.
    """
    if name or path:
        starter_path(name or "", None if path is None else Path(path))  # refused before anything is fetched
    config = parse_config({"topic": {"keywords": keywords or "-"}, "network": {"allow_networks": allow_networks}})
    documents, leads = _gather(listed(examples))
    urls = list(dict.fromkeys(lead.url for lead in leads.found))
    if len(urls) > MOST_FETCHED:
        raise InputError(
            f"The examples name {len(urls):,} addresses, and the limit is {MOST_FETCHED}. "
            "Twenty good ones are enough; `semcrawl seeds` can pick them."
        )
    pages, failures = fetch_pages(urls, config)
    private = [url for url, reason in failures.items() if reason.startswith("private-address")]
    notes = [*leads.messages, *failure_notes({url: why for url, why in failures.items() if url not in private})]
    if private:
        notes.append(
            f"Left out, as at a private address: {len(private)}, such as {private[0]}. "
            "To fetch them, name their network, as in --allow-network 192.168.0.0/16."
        )
    documents += pages.values()
    extracted, read = extract_keywords(documents)
    if not extracted:
        barren = "No telling word recurs in the examples. Give more of them, or longer ones, or use --keyword alone."
        raise InputError("\n".join([barren if documents else "No example could be read.", *notes]))
    if read < len(documents):
        notes.append(f"Only the first {read:,} of the {len(documents):,} examples were needed.")
    own = {word: keyword.weight for word, keyword in config.topic.keywords.items()} if keywords else {}
    merged, starts = merge_keywords(own, extracted), [*listed(seeds), *pages]
    written = new_topic(name or next(iter(merged)), path, merged, ontologies, concepts, starts, allow_networks)
    return StartedTopic(written, merged, read, starts, notes)


def _gather(examples: Iterable[Location | Seed]) -> tuple[list[Document], Leads]:
    """The examples that are at hand, and the addresses of the others."""
    documents, leads = list[Document](), Leads()
    for example in examples:
        example = example.url if isinstance(example, Seed) else example
        if (
            isinstance(example, str)
            and _TYPED_ADDRESS.match(example)
            and (":" in example or not Path(example).exists())
        ):
            if (url := seed_url(example)) is None:
                raise InputError(f"{printable(example)} is not a web address. Write one such as https://example.org/.")
            leads.add(true_address(url), example)
        elif not Path(example).is_dir() and holds_leads(Path(example)):
            read_leads(Path(example), leads)
        else:
            documents += (document for *_, document in read_documents([example]))
    return documents, leads
