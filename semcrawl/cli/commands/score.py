"""`score` and `similar`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from semcrawl.cli.app import ConfigArgument, JsonFlag, app
from semcrawl.cli.output import shortened, show, show_json, show_table, tell

SHOWN_TERMS = 6


@app.command()
def score(
    config: ConfigArgument,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Saved pages, texts, PDFs, folders, or JSON lines.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Score saved pages or texts against a topic."""
    from semcrawl.api.scoring import score_files
    from semcrawl.api.topics import load_topic

    topic = load_topic(config)
    for note in topic.notes:
        tell(note)
    rows = []
    for text in score_files(topic, files):
        if as_json:
            show_json(text)
            continue
        terms = " ".join(f"{match.term}×{sum(match.fields.values())}" for match in text.matches[:SHOWN_TERMS])
        place = f"{text.path}:{text.line}" if text.line else text.path
        opening = shortened(text.title or text.text[:200], 20)
        rows.append((f"{text.relevance:.2f}", "yes" if text.on_topic else "no", place, opening, terms))
    if not as_json:
        show_table(("relevance", "on topic", "file", "title", "terms"), rows)


@app.command()
def similar(
    word: Annotated[str, typer.Argument(metavar="WORD")],
    other: Annotated[str | None, typer.Argument(metavar="[WORD]")] = None,
    lexicon: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A Cilin file or lines of synonyms. Default: the shipped one."),
    ] = None,
    measure: Annotated[Literal["tian", "zhu", "chen"], typer.Option(help="The similarity formula.")] = "tian",
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many words to list.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """List a word's similar words, or give the similarity of two."""
    from semcrawl.api.topics import similar_words, similarity

    if other is not None:
        show(f"{similarity(word, other, lexicon or (), measure):.6f}")
        return
    found = similar_words(word, lexicon or (), measure, limit)
    if as_json:
        for name, value in found:
            show_json({"word": name, "similarity": round(value, 6)})
    else:
        show_table(("word", "similarity"), [(name, f"{value:.3f}") for name, value in found])
