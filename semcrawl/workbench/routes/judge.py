"""The Judge view: samples, labels and precision."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from semcrawl.api import labelling
from semcrawl.api.labelling import DEFAULT_JUDGE, Verdict
from semcrawl.workbench.routes.common import Current, Number, answer

router = APIRouter()


class Draw(BaseModel):
    size: Number
    source: Literal["kept", "fetched"]


class Label(BaseModel):
    url_id: Number
    verdict: Verdict | None  # None takes the label back
    judge: str = DEFAULT_JUDGE
    settle: bool = False


@router.get("/judge")
def next_page(session: Current, judge: str = DEFAULT_JUDGE, settle: bool = False) -> Response:
    samples = labelling.samples(session.folder)
    progress = labelling.next_to_label(session.folder, judge, settle=settle) if samples else None
    return answer({"progress": progress, "measurable": any(sample.labelled for sample in samples)})


@router.post("/sample")
def draw(session: Current, wanted: Draw) -> Response:
    # Most fetched pages score near 0, and strata keep them from taking all the labels.
    return answer(labelling.draw_sample(session.folder, wanted.size, wanted.source, wanted.source == "fetched"))


@router.post("/label")
def label(session: Current, given: Label) -> Response:
    if given.verdict:
        labelling.set_label(session.folder, given.url_id, given.verdict, given.judge, given.settle)
    else:
        labelling.undo_label(session.folder, given.url_id, given.judge, given.settle)
    return answer()


@router.get("/precision")
def precision(session: Current) -> Response:
    return answer(labelling.precision(session.folder))
