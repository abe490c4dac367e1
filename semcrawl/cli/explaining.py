"""Sentences about what went wrong in a crawl."""

from pathlib import Path

from semcrawl.api.results import DeadSeed, Status
from semcrawl.cli.output import command, counted
from semcrawl.extras import install_command, is_installed

_EXTRAS = {"browser": "showed nothing without JavaScript", "pdf": "could not be read for being PDF"}


def describe_dead_seed(seed: DeadSeed) -> str:
    return f"Dead seed: {seed.url} ({seed.outcome}{': ' if seed.detail else ''}{seed.detail})"


def describe_failures(status: Status) -> str:
    counts = ", ".join(f"{count:,} {cause}" for cause, count in status.failures.items())
    return f"URLs that gave no page: {counts}." if counts else ""


def mention_extras(status: Status, folder: Path) -> list[str]:
    return [f"{_unread(status, extra)} See: {command('status', folder)}" for extra in status.needs_extra]


def describe_extras(status: Status) -> list[str]:
    return [f"{_unread(status, extra)}\n{_cure(extra)}" for extra in status.needs_extra]


def _unread(status: Status, extra: str) -> str:
    return f"{counted(status.needs_extra[extra], 'page')} {_EXTRAS[extra]}."


def _cure(extra: str) -> str:
    if not is_installed(extra):
        needed = f"To read them, run: {install_command(extra)}"
    elif extra == "browser":
        needed = "They need a live crawl without --no-browser, and Chrome, Edge or `playwright install chromium`."
    else:
        needed = f"The {extra} extra is installed now."
    return f"{needed}\nThen `semcrawl refresh DIR` fetches them again."
