"""The application, and the arguments that many commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from semcrawl import __version__

# Help lists commands in the order of the work, and any others after these.
_ORDER = (
    *("demo", "ui", "topic", "seeds", "crawl", "status", "search", "export"),
    *("sample", "label", "precision", "suggest", "rescore", "refresh"),
    *("new", "show", "add", "remove"),
)


class _InWorkingOrder(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for name in dict.fromkeys([*_ORDER, *self.commands]) if name in self.commands]


app = typer.Typer(
    cls=_InWorkingOrder,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
topic_app = typer.Typer(
    cls=_InWorkingOrder, no_args_is_help=True, rich_markup_mode=None, help="Start, show and edit a topic."
)
app.add_typer(topic_app, name="topic")

ConfigArgument = Annotated[
    str, typer.Argument(metavar="CONFIG", help="A TOML configuration, or the name of a shipped one.")
]
FolderArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The crawl's folder.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"semcrawl {__version__}")
        raise typer.Exit


@app.callback()
def semcrawl(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A focused crawler for Chinese-language topics. To see it work, offline: semcrawl demo"""
