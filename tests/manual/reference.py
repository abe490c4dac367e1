"""Writes docs/commands.md from the command line's own definitions: `python -m tests.manual.reference`."""

import re
from pathlib import Path

from typer import Context
from typer.main import get_command

from semcrawl.cli import load_app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
HEAD = """\
# Commands

<!-- Written by `python -m tests.manual.reference`. Edit the commands' help, not this page. -->

Results go to standard output, and progress and messages to standard error. `--json` prints one JSON value, or one a
line for a list. Bad input exits with 2 and a message that names the cure; [crawling](crawling.md) has the other exit
codes. Every command takes `--help`. For `--version` and completion, see [installing](install.md).
"""


def commands(group=None, path=()):
    """Each command by its words, in the order of `--help`."""
    group = group or get_command(load_app())
    found = {}
    for name in group.list_commands(None):
        command = group.commands[name]
        if hasattr(command, "commands"):
            found |= commands(command, (*path, name))
        elif not command.hidden:
            found[(*path, name)] = command
    return found


def row(*cells):
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def spelling(parameter, command):
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return value
    names = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    if choices := re.search(r"\w+(\|\w+)+", parameter.get_help_record(Context(command))[0]):
        value = choices[0]
    return names if parameter.is_flag else f"{names} {value}"


def meaning(parameter):
    notes = [parameter.help or ""]
    if parameter.param_type_name == "option" and parameter.required:
        notes.append("Required.")
    elif parameter.default not in (None, "", (), []) and not isinstance(parameter.default, bool):
        notes.append(f"Default: `{parameter.default}`.")
    return " ".join(notes)


def section(name, command):
    shown = [(parameter, spelling(parameter, command)) for parameter in command.params if not parameter.hidden]
    arguments = [(each, spelt) for each, spelt in shown if each.param_type_name == "argument"]
    usage = [spelt if each.required else f"[{spelt.strip('[]')}]" for each, spelt in arguments]
    rows = [row(f"`{spelt}`", meaning(each)) for each, spelt in shown if meaning(each) or each.opts[0][0] == "-"]
    table = [row("Takes", "Meaning"), "|---|---|", *rows, ""] if rows else []
    call = " ".join(["semcrawl", name, *usage])
    return "\n".join([f"## {name}", "", f"`{call}`", "", " ".join(command.help.split()), "", *table])


def reference():
    named = {" ".join(words): command for words, command in commands().items()}
    index = " ·\n".join(f"[{name}](#{name.replace(' ', '-')})" for name in named) + "\n"
    return "\n".join([HEAD, index, *(section(name, command) for name, command in named.items())])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
