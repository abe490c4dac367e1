"""Makes a stored crawl agree with the configuration that it is run with."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from semcrawl.engine.ledger import Ledger
from semcrawl.errors import InputError
from semcrawl.settings import Config, CrawlSettings, TopicSettings
from semcrawl.store.database import connect, get_meta, holds_crawl, set_meta, transaction
from semcrawl.store.history import stored_documents
from semcrawl.store.topics import TopicVersion, add_version, current_version, load_topic, topic_versions
from semcrawl.topic import Topic


def adopt(database: sqlite3.Connection, config: Config, topic: Topic, force: bool = False) -> list[str]:
    """Record the configuration and apply its topic. Returns messages for the user."""
    versions = topic_versions(database)
    if versions and not force:
        earlier = {"topic": versions[-1].name, "strategy": get_meta(database, "settings", {}).get("strategy")}
        for what, now in (("topic", topic.name), ("strategy", config.crawl.strategy)):
            if earlier[what] not in (None, now):
                raise InputError(
                    f"This folder holds a crawl with the {what} {earlier[what]}, not {now}. "
                    f"Choose another folder with --out, or add --force to go on here with the new {what}."
                )
    with transaction(database):
        set_meta(
            database,
            config=str(config.path.resolve()) if config.path else None,
            settings=config.crawl.model_dump(mode="json"),
            replay=str(config.network.replay) if config.network.replay else None,
        )
    if apply_topic(database, topic, config.topic) and versions:
        changed = f"The topic has changed, so the stored pages were scored again, as version {len(versions) + 1}."
        return [changed, *model_left_behind(database, versions[-1].version, topic)]
    return []


def standing_topic(folder: Path, configured: Topic) -> tuple[Topic, list[str]]:
    """The topic that a crawl goes on with, given its configuration's, and messages for the user.

    A restored version stands until the configuration's topic next changes, and a learned model until its terms do.
    """
    if not holds_crawl(folder):
        return configured, []
    with closing(connect(folder)) as database:
        versions = topic_versions(database)
        if not versions or _identity(versions[-1]) == _identity(configured):
            return configured, []
        current = load_topic(database, versions[-1].version)
        if is_held(database, configured):
            return current, ["The restored topic stands in place of the configuration's, until that is next changed."]
    if current.model and configured.has_terms_of(current):
        note = f"Pages are scored with the model that was learned from {current.model.labels} labels."
        return replace(configured, model=current.model), [note]
    return configured, []


def hold_against(database: sqlite3.Connection, configured: Topic | None) -> None:
    """Let the current version stand for as long as the configuration gives this other topic. None ends that."""
    with transaction(database):
        set_meta(database, held=[current_version(database).version, *_identity(configured)] if configured else None)


def is_held(database: sqlite3.Connection, configured: Topic) -> bool:
    return bool(get_meta(database, "held") == [current_version(database).version, *_identity(configured)])


def model_left_behind(database: sqlite3.Connection, earlier_version: int, topic: Topic) -> list[str]:
    """A message, if an earlier version had a learned model and this topic has none."""
    if topic.model or not load_topic(database, earlier_version).model:
        return []
    return [
        f"The model learned for version {earlier_version} no longer applies. To train one for the topic as it now is, "
        "from the same labels, run semcrawl rescore with --learn."
    ]


def _identity(topic: Topic | TopicVersion) -> tuple[str, str]:
    return topic.digest, topic.name


def apply_topic(database: sqlite3.Connection, topic: Topic, settings: TopicSettings) -> bool:
    """Score every stored page under a new version, unless the topic is the current one. Returns whether it was new."""
    if _identity(topic) in map(_identity, topic_versions(database)[-1:]):
        return False
    scores = [(fetch_id, topic.score(document)) for fetch_id, document in stored_documents(database)]
    with transaction(database):
        add_version(database, topic, settings, scores)
    return True


def rerank(database: sqlite3.Connection, folder: Path, topic: Topic, settings: TopicSettings) -> None:
    """Bring the frontier and the pages' PageRank into line with the current topic, which `topic` must be."""
    config = Config(topic=settings, crawl=CrawlSettings(**get_meta(database, "settings", {})))
    Ledger(config, topic, database, folder).close()
