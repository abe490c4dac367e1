"""The loose forms in which callers may name a configuration, a crawl or a list."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any, TypeVar, overload

from semcrawl.config import load_config, parse_config
from semcrawl.settings import Config
from semcrawl.store.database import connect

Location = str | Path
ConfigLike = Config | Mapping[str, Any] | Location
Item = TypeVar("Item")


@overload
def listed(given: Iterable[Item]) -> list[Item]: ...
@overload
def listed(given: Path | Iterable[Item]) -> list[Path | Item]: ...
def listed(given: Any) -> list[Any]:
    """A word or a path alone stands for a list of one, and never for its characters."""
    return [given] if isinstance(given, str | Path) else list(given)


def as_config(config: ConfigLike) -> Config:
    if isinstance(config, Config):
        return config
    return parse_config(config) if isinstance(config, Mapping) else load_config(config)


def opened(folder: Location) -> AbstractContextManager[sqlite3.Connection]:
    return closing(connect(Path(folder)))
