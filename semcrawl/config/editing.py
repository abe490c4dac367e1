"""Changes a user's configuration, keeping its comments and layout."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from semcrawl.config import parse_config
from semcrawl.config.mistakes import parse_toml
from semcrawl.errors import InputError
from semcrawl.files import parsing, read_bytes, read_text, replacing
from semcrawl.settings import Config
from semcrawl.shipped import shipped
from semcrawl.urls import identity


def is_shipped(path: Path) -> bool:
    return path.resolve() in {ours.resolve() for ours in shipped("configs").values()}


def editable_file(config: Config) -> Path | None:
    """The file behind a configuration, unless there is none or it is a shipped one."""
    return None if config.path is None or is_shipped(config.path) else config.path


@contextmanager
def edited(path: Path, cure: str) -> Iterator[Any]:
    """Yields the file as a tomlkit document, and saves it if it is still valid TOML."""
    import tomlkit

    with parsing(path, "TOML", cure):
        document = tomlkit.parse(read_text(path))
        yield document
        text = tomlkit.dumps(document)
        tomllib.loads(text)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", newline="\r\n" if b"\r" in read_bytes(path) else "\n")


def written_settings(path: Path) -> dict[str, Any]:
    """The settings as the file has them: a seed list, say, by its name."""
    return parse_toml(read_text(path), path)


def change_settings(path: Path, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """Set keys of the file's sections, or with None remove them. A wrong value is refused."""
    with edited(path, "Mend it in a text editor.") as document:
        for section, values in changes.items():
            for key, value in values.items():
                document.setdefault(section, {})
                _put(document[section], key, value)
        parse_config(document.unwrap(), path.parent)


def _put(table: Any, key: str, value: Any) -> None:
    from tomlkit import inline_table

    if value is None:
        table.pop(key, None)
    elif isinstance(value, dict):
        if not isinstance(table.get(key), dict):
            table[key] = inline_table()
        # Entry by entry, so that those that stay keep their comments.
        for inner in dict.fromkeys([*table[key], *value]):
            _put(table[key], inner, value.get(inner))
    elif table.get(key) != value:
        table[key] = value
        if key == "seeds" and len(value) > 1:
            table[key].multiline(True)


def file_for_seeds(config: Config) -> Path:
    if path := editable_file(config):
        return path
    raise InputError(
        "Seeds can be added only to a configuration file of your own. "
        "Start one with `semcrawl topic new`, or write them to a list with -o."
    )


def append_seeds(config: Config, urls: Iterable[str]) -> list[str]:
    """Add those URLs that are no seeds yet, and return them. A seed list that the file names is left as it is."""
    path, known = file_for_seeds(config), set(map(identity, config.crawl.seeds))
    new = [url for url in dict.fromkeys(urls) if identity(url) not in known]
    if new:
        with edited(path, "Write the seeds to a list with -o, and name it under [crawl].") as document:
            document.setdefault("crawl", {})
            crawl = document["crawl"]
            if not isinstance(present := crawl.get("seeds"), list):
                crawl["seeds"] = [str(present)] if present else []
            crawl["seeds"].multiline(True).extend(new)
    return new
