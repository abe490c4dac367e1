"""Loads and starts topics, and looks words up in lexicons."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from semcrawl.api.arguments import ConfigLike, Location, as_config, listed
from semcrawl.config import parse_config
from semcrawl.config.starter import write_starter
from semcrawl.errors import InputError
from semcrawl.topic import Topic, build_topic
from semcrawl.topic import similarity as measures
from semcrawl.topic.lexicon import Lexicon, load_lexicon

__all__ = ["Topic", "load_topic", "new_topic", "similar_words", "similarity"]

Measure = Literal["tian", "zhu", "chen"]


def load_topic(config: ConfigLike) -> Topic:
    """Build a configuration's topic: its weighted terms, ready to score pages."""
    return build_topic(as_config(config).topic)


def new_topic(
    name: str,
    path: Location | None = None,
    keywords: Sequence[str] | Mapping[str, float] = (),
    ontologies: Sequence[Location] = (),
    concepts: Sequence[str] = (),
    seeds: Sequence[str] = (),
    allow_networks: Sequence[str] = (),
) -> Path:
    """Write a commented configuration, and return its path. It never overwrites a file.

    A shipped ontology is copied beside it, to be edited. With no keywords and no ontology, the name is the keyword.
    """
    if not name.strip():
        raise InputError("A topic needs a name, such as 中国传统文化.")
    topic: dict[str, Any] = {"name": name, "ontologies": listed(ontologies), "concepts": listed(concepts)}
    topic["keywords"] = dict(keywords) if isinstance(keywords, Mapping) else listed(keywords)
    if not keywords and not ontologies:
        topic["keywords"] = [name]
    network = {"allow_networks": allow_networks}
    config = parse_config({"topic": topic, "crawl": {"seeds": listed(seeds)}, "network": network})
    build_topic(config.topic)  # refuses an unknown concept before anything is written
    return write_starter(config, None if path is None else Path(path))


def similarity(first: str, second: str, lexicons: Iterable[Location] = (), measure: Measure = "tian") -> float:
    """How alike two words are, from 0 to 1, in the given lexicons or else the shipped one."""
    return measures.similarity(_lexicon_with([first, second], lexicons), first, second, measure)


def similar_words(
    word: str, lexicons: Iterable[Location] = (), measure: Measure = "tian", limit: int = 20
) -> list[tuple[str, float]]:
    """The words most like this one, with their similarity."""
    return measures.similar_words(_lexicon_with([word], lexicons), word, measure, limit)


def _lexicon_with(words: list[str], lexicons: Iterable[Location]) -> Lexicon:
    named = listed(lexicons)
    paths = parse_config({"topic": {"keywords": ["-"]} | ({"lexicons": named} if named else {})}).topic.lexicons
    lexicon = load_lexicon(paths)
    for word in words:
        if not lexicon.senses(word):
            names = ", ".join(path.name for path in paths)
            raise InputError(
                f"{word} is not in the lexicon {names}. Try another word, or a larger lexicon (--lexicon)."
            )
    return lexicon
