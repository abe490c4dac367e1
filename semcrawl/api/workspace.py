"""A folder as a place of work: which configuration belongs to it, and whether it is being crawled."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from semcrawl.api.arguments import Location, opened
from semcrawl.api.topic_files import CONFIG_NAME, Target, own_config, recorded_config
from semcrawl.api.topics import new_topic
from semcrawl.config import load_config
from semcrawl.config.editing import is_shipped
from semcrawl.errors import InputError
from semcrawl.store.database import LOCK_NAME, get_meta, holds_crawl, require_empty
from semcrawl.store.topics import topic_versions


@dataclass(frozen=True, slots=True)
class Workspace:
    folder: Path
    config: Path | None  # None in an empty folder, and for a crawl whose configuration is no file, or has gone
    topic: str | None = None  # this and the rest: once a crawl has begun
    topic_version: int = 0
    last_fetch: int = 0
    strategy: str | None = None
    stop_reason: str | None = None  # of the last run that ended
    replay: str | None = None  # the archive that the last run read in place of the network


def read_workspace(location: Location) -> Workspace:
    """Raises InputError for a folder that holds other things, and neither a crawl nor one configuration."""
    folder = Path(location).absolute()
    if folder.is_file():
        raise InputError(f"{location} is a file. Name a crawl's folder, or a new one.")
    if not holds_crawl(folder):
        if (config := _lone_config(folder)) is None:
            require_empty(folder)
        return Workspace(folder, config)
    with opened(folder) as database:
        config = recorded_config(database, folder) or _lone_config(folder)
        if not (versions := topic_versions(database)):
            return Workspace(folder, config)
        return Workspace(
            folder,
            config,
            versions[-1].name,
            versions[-1].version,
            database.execute("SELECT coalesce(max(id), 0) FROM fetches").fetchone()[0],
            get_meta(database, "settings", {}).get("strategy"),
            get_meta(database, "stop_reason"),
            get_meta(database, "replay"),
        )


def _lone_config(folder: Path) -> Path | None:
    found = [path for path in folder.glob("*.toml") if not path.name.startswith(".")]
    return found[0] if len(found) == 1 else next((path for path in found if path.name == CONFIG_NAME), None)


def is_locked(folder: Location) -> bool:
    """Whether a crawler holds the folder. Asking holds a free lock for an instant, so do not ask in a loop."""
    try:
        with FileLock(Path(folder) / LOCK_NAME, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # nobody crawls into a folder that cannot be written
        return False


def begin_topic(
    folder: Location, name: str, keywords: Sequence[str] = (), ontologies: Sequence[str] = (), seeds: Sequence[str] = ()
) -> Path:
    """Write a new topic's configuration into an empty folder, in which its crawl can then live."""
    require_empty(Path(folder))
    return new_topic(name, Path(folder) / CONFIG_NAME, keywords, ontologies, seeds=seeds)


def editable_config(workspace: Workspace) -> Path:
    """The workspace's configuration. A shipped one is never changed: the folder gets a copy."""
    config = workspace.config
    if config is None:
        raise InputError(f"This crawl's configuration cannot be found. Put it in {workspace.folder} as {CONFIG_NAME}.")
    return own_config(Target(load_config(config), workspace.folder)) if is_shipped(config) else config
