"""`suggest`."""

from pathlib import Path
from typing import Annotated

import typer

from semcrawl.cli.app import FolderArgument, JsonFlag, app
from semcrawl.cli.output import command, counted, shortened, show, show_json, show_table, tell


@app.command()
def suggest(
    folder: FolderArgument,
    accept: Annotated[bool, typer.Option("--accept", help="Save the confident ones in the refinements.")] = False,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Word vectors. Default: the topic's, or trained on the crawl.")
    ] = None,
    save_vectors: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the vectors to a new file.")] = None,
    most: Annotated[int, typer.Option("-n", min=0, help="Terms to add that are listed; --json gives all.")] = 30,
    as_json: JsonFlag = False,
) -> None:
    """Propose terms to add, and terms to drop or weaken. Labels make them better, but are not needed."""
    from semcrawl.api import suggesting

    found = suggesting.suggest(folder, accept, vectors, save_vectors)
    additions = []
    for each in found.suggestions:
        mark = "*" * each.confident
        if as_json:
            show_json(each)
        elif each.action == "add":
            example = each.examples[0].snippet if each.examples else ""
            weight = f"{each.weight:.2f}{' weak' * each.weak}"
            additions.append((mark, each.term, weight, each.concept, each.reason, shortened(example, 56)))
        else:
            show(f"{mark:1}  {each.action} {each.term} (under {each.concept}): {each.reason}")
            for hit in each.examples:
                show(f"     {hit.relevance:.2f}  {shortened(hit.title)}  {hit.url}\n           {hit.snippet}")
            show()
    if additions[:most]:
        show_table(("", "add", "weight", "under", "evidence", "example"), additions[:most])
    if rest := additions[most:]:
        show(f"And {len(rest)} more, which -n {len(additions)} explains: {', '.join(m + t for m, t, *_ in rest)}")

    confident = sum(each.confident for each in found.suggestions)
    tell(
        f"{counted(len(found.suggestions), 'suggestion')} from {counted(found.pages, 'page')} and "
        f"{counted(found.labels, 'label')}; {confident} confident (*)."
    )
    for note in found.notes:
        tell(note)
    if found.accepted:
        tell(f"The confident ones are saved. Next: {command('rescore', folder, *['--learn'] * bool(found.labels))}")
    elif confident:
        tell(f"To take the confident ones: {command('suggest', folder, '--accept')}")
