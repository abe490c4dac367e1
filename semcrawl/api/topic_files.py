"""Finds the configuration behind a crawl, and the refinements file behind a configuration."""

import sqlite3
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PureWindowsPath

from semcrawl.api.arguments import ConfigLike, as_config, opened
from semcrawl.config import load_config
from semcrawl.config.editing import editable_file, edited
from semcrawl.errors import InputError
from semcrawl.files import read_text, replacing
from semcrawl.settings import Config, CrawlSettings
from semcrawl.store.database import get_meta, holds_crawl, set_meta, transaction
from semcrawl.store.topics import current_version, stored_settings

CONFIG_NAME = "topic.toml"  # of a configuration that semcrawl puts in a crawl's folder


@dataclass(frozen=True, slots=True)
class Target:
    """A topic to read or edit, and the crawl through which it was named, if any."""

    config: Config
    folder: Path | None


def find_target(target: ConfigLike) -> Target:
    if isinstance(target, str | Path) and _is_folder(target):
        with opened(target) as database:
            return Target(config_of(database, Path(target)), Path(target))
    return Target(as_config(target), None)


def _is_folder(name: str | Path) -> bool:
    return str(name) != "" and Path(name).is_dir()


def recorded_config(database: sqlite3.Connection, folder: Path) -> Path | None:
    """The file that the crawl last ran with, or else its namesake in the folder.

    If that file lay in a crawl's folder, the namesake comes first, so that a copied folder keeps to its own.
    """
    if not (recorded := get_meta(database, "config")):
        return None
    path, namesake = Path(recorded), folder / PureWindowsPath(recorded).name  # it may come from either system
    lay_apart = path.is_absolute() and not holds_crawl(path.parent)
    return next(filter(Path.is_file, (path, namesake) if lay_apart else (namesake, path)), None)


def config_of(database: sqlite3.Connection, folder: Path) -> Config:
    """The configuration that a crawl was last run with, as its file now is. With no file, as the crawl recorded it."""
    if path := recorded_config(database, folder):
        return load_config(path)
    settings, _ = stored_settings(database, current_version(database).version)
    return Config(topic=settings, crawl=CrawlSettings(**get_meta(database, "settings", {})))


def refinements_file(target: Target) -> tuple[Path, list[str]]:
    """Where a topic's edits go, with messages for the user. The configuration comes to list it, if it does not yet."""
    if listed := target.config.topic.refinements:
        return listed, []
    config, notes = editable_file(target.config), []
    if config is None:
        config = own_config(target)
        notes.append(f"The topic now has a configuration of its own, {config}. Resume the crawl with that one.")
    path = unused(config.with_name(f"{config.stem}.refinements.ttl"))
    _list_refinements(config, path.name)
    return path, [*notes, f"Edits go to {path}, which {config.name} now lists."]


def unused(path: Path) -> Path:
    others = (path.with_name(f"{path.stem}-{number}{path.suffix}") for number in count(2))
    return next(other for other in others if not other.exists()) if path.exists() else path


def own_config(target: Target) -> Path:
    """Gives a crawl that has no configuration which may be edited a copy, in its folder."""
    import tomlkit

    if target.folder is None:
        raise InputError(
            "This topic has no configuration file of your own, to list its refinements in. "
            "Start one with `semcrawl topic new`, or name the folder of a crawl that was made with it."
        )
    if target.config.path:
        text = read_text(target.config.path)
    else:
        text = tomlkit.dumps(target.config.model_dump(mode="json", exclude_defaults=True, exclude={"path"}))
    path = unused(target.folder.resolve() / CONFIG_NAME)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")
    with opened(target.folder) as database, transaction(database):
        set_meta(database, config=str(path))
    return path


def _list_refinements(config: Path, name: str) -> None:
    import tomlkit
    from tomlkit.items import Table

    with edited(config, f'Add refinements = "{name}" under [topic] yourself.') as document:
        topic = document["topic"]
        if isinstance(topic, Table) and not topic.is_super_table():
            # Right under the header: at the section's end, it would part the next section from its comment.
            topic.trivia.trail += tomlkit.dumps({"refinements": name})
        else:
            topic["refinements"] = name
