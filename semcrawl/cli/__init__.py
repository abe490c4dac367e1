"""The command line. Commands import the API only when they run, so that `--help` answers at once."""

import io
import os
import sys
from importlib import import_module
from pkgutil import iter_modules

from typer import Typer

from semcrawl.cli import commands
from semcrawl.cli.app import app
from semcrawl.cli.output import tell
from semcrawl.errors import InputError, SemcrawlError
from semcrawl.garbage import collect_seldom

BAD_INPUT = 2


def load_app() -> Typer:
    """The application with all its commands, each of which adds itself when its module is imported."""
    for module in iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    return app


def main() -> None:
    collect_seldom()
    # Our arrays are small: BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        load_app()(prog_name="semcrawl")
    except SemcrawlError as error:
        tell(f"semcrawl: {error}")
        sys.exit(BAD_INPUT if isinstance(error, InputError) else 1)
