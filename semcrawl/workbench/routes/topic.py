"""The Topic view. The browser holds the unsaved steps, and sends them all with each question."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Response

from semcrawl.api import results
from semcrawl.api.drafts import Draft, is_applied, preview_draft, save_draft, undo_draft
from semcrawl.api.editing import edit_as_dict, parse_edit
from semcrawl.api.refining import Shift, rescore
from semcrawl.errors import InputError
from semcrawl.workbench.routes.common import Current, answer

router = APIRouter()
MOVED_SHOWN = 100  # pages on each side of a preview, the furthest moved first
_SETTINGS = ("keywords", "exclude", "threshold")


def _draft(steps: Annotated[list[dict[str, Any]], Body(embed=True)]) -> Draft:
    """A step is an edit in its JSON form, or new values for some of the settings."""
    settings = {key: step[key] for step in steps for key in _SETTINGS if key in step}
    return Draft([parse_edit(step) for step in steps if "edit" in step], settings)


Steps = Annotated[Draft, Depends(_draft)]


@router.post("/topic/tree")
def tree(session: Current, draft: Steps) -> Response:
    config = session.config
    outline, settings = session.outliner.outline(config, draft), draft.applied_to(config).topic
    places = {node_id: place for place, node_id in enumerate(outline.nodes)}
    # Rows and places, in the stead of objects and IRIs, keep thousands of concepts small.
    rows = [
        (node.id, node.label, node.aliases + node.weak_aliases, [places[each] for each in node.narrower])
        for node in outline.nodes.values()
    ]
    keywords = settings.keywords.items()
    return answer(
        {
            "nodes": rows,
            "roots": [places[root] for root in outline.roots],
            "term_count": len(outline.topic.terms),
            "vetoes": outline.vetoes + outline.weakened,
            "keywords": {word: each.model_dump() if each.fields else each.weight for word, each in keywords},
            "exclude": settings.exclude,
            "threshold": settings.threshold,
            "notes": outline.topic.notes,
            "stale": bool(session.workspace.topic) and not is_applied(session.folder, outline),
            "saves": len(session.saves),
        }
    )


@router.post("/topic/concept")
def concept(session: Current, draft: Steps, id: Annotated[str, Body()]) -> Response:
    outline = session.outliner.outline(session.config, draft)
    if (node := outline.nodes.get(id)) is None:
        raise InputError("This concept is no longer in the topic. Reload the page.")
    broader = [outline.nodes[each].label for each in node.broader]
    return answer(
        {"node": replace(node, terms=[]), "terms": [term._asdict() for term in node.terms], "broader": broader}
    )


@router.get("/topic/counts")
def counts(session: Current) -> Response:
    found = results.concept_counts(session.folder) if session.workspace.topic else {}
    return answer([(label, count.total) for label, count in found.items()])


@router.post("/topic/preview")
def preview(session: Current, draft: Steps) -> Response:
    found = preview_draft(session.folder, session.config, draft)
    return answer(
        {
            "shift": _shortened(found.shift),
            "added": found.terms_added,
            "removed": found.terms_removed,
            "notes": found.notes,
        }
    )


@router.post("/topic/suggestions")
def suggestions(session: Current) -> Response:
    from semcrawl.api.suggesting import suggest  # its libraries would double the workbench's start-up

    found = suggest(session.folder).suggestions
    return answer([{"suggestion": each, "steps": [edit_as_dict(each.edit)]} for each in found])


@router.post("/topic/save")
def save(session: Current, draft: Steps) -> Response:
    with session.editing() as config:
        session.saves.append(save_draft(config, draft))
    return answer()


@router.post("/topic/undo")
def undo(session: Current) -> Response:
    with session.editing():
        if not session.saves:
            raise InputError("There is no save to undo.")
        undo_draft(session.saves[-1])
        session.saves.pop()
    return answer()


@router.post("/topic/rescore")
def apply(session: Current) -> Response:
    with session.editing() as config:
        return answer(_shortened(rescore(session.folder, config).shift))


def _shortened(shift: Shift) -> dict[str, Any]:
    sides = {"came_in": shift.came_in, "went_out": shift.went_out}
    moved = {name: {"count": len(pages), "pages": pages[:MOVED_SHOWN]} for name, pages in sides.items()}
    return moved | {"before": shift.on_topic_before, "after": shift.on_topic_after}
