"""The Pages view: lists, searches and one page."""

from typing import Literal

from fastapi import APIRouter, Response

from semcrawl.api import results
from semcrawl.api.labelling import settled_labels
from semcrawl.api.searching import search
from semcrawl.workbench.routes.common import Current, Filter, Number, answer, listed

router = APIRouter()
PAGE_SIZE = 20
CHOICES = 1000  # offered while a filter is typed; any other can be typed in full
INDEX_WAIT = 0.05  # seconds; the background process does the rest


@router.get("/pages")
def pages(
    session: Current,
    which: Filter,
    q: str = "",
    widen: bool = False,
    order: Literal["best", "newest"] = "best",
    offset: Number = 0,
) -> Response:
    folder = session.folder
    labels = {url_id: label.verdict for url_id, label in settled_labels(folder).items()}
    if q.strip():
        found = search(folder, q, which, widen=widen, limit=PAGE_SIZE, offset=offset, wait=INDEX_WAIT)
        return answer({"results": found, "labels": labels, "page_size": PAGE_SIZE})
    hits = [listed(page) for page in results.pages(folder, which, order, PAGE_SIZE, offset)]
    listing = {"hits": hits, "total": results.page_count(folder, which)}
    return answer({"results": listing, "labels": labels, "page_size": PAGE_SIZE})


@router.get("/pages/{url_id}")
def page(session: Current, url_id: Number) -> Response:
    detail, label = results.page_detail(session.folder, url_id), settled_labels(session.folder).get(url_id)
    return answer(
        {
            "page": detail.page,
            "title_spans": detail.title_spans,
            "text_spans": detail.text_spans,
            "terms": [term._asdict() for term in detail.terms.values()],
            "path": detail.path,
            "label": label and label.verdict,
        }
    )


@router.get("/choices/concept")
def concept_choices(session: Current) -> Response:
    counts = results.concept_counts(session.folder)
    return answer(sorted(counts, key=lambda label: -counts[label].total)[:CHOICES])


@router.get("/choices/host")
def host_choices(session: Current) -> Response:
    return answer([each.host for each in results.best_hosts(session.folder, CHOICES)])
