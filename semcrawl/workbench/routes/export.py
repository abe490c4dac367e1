"""The Export view. A file is made whole first, so that a failure is a message and never half a download."""

import re
import shutil
from pathlib import Path
from tempfile import mkdtemp

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from semcrawl.api.exporting import FOLDER_FORMATS, FORMATS, choose_format, export
from semcrawl.api.results import page_count
from semcrawl.workbench.routes.common import Current, Filter, answer

router = APIRouter()
LONGEST_NAME = 40


class Order(BaseModel):
    format: str
    segment: bool = False


@router.get("/export/count")
def count(session: Current, which: Filter) -> Response:
    return answer(page_count(session.folder, which))


@router.post("/export")
def make(session: Current, which: Filter, order: Order) -> Response:
    format = choose_format(None, order.format)
    name = re.sub(r"\W+", "-", session.workspace.topic or "").strip("-")[:LONGEST_NAME] or "pages"
    place = Path(mkdtemp(dir=session.downloads))
    target = place / (name + next(iter(FORMATS[format]), ""))
    pages = export(session.folder, target, which, format, order.segment)
    if format in FOLDER_FORMATS:
        shutil.make_archive(str(target), "zip", place, name)
        shutil.rmtree(target)
    return answer({"ticket": place.name, "pages": pages})


@router.get("/export/file")
def download(session: Current, ticket: str) -> Response:
    """Each file is handed out once."""
    for file in session.downloads.glob("*/*"):
        if file.parent.name == ticket:
            tidy = BackgroundTask(shutil.rmtree, file.parent, ignore_errors=True)
            return FileResponse(file, media_type="application/octet-stream", filename=file.name, background=tidy)
    raise HTTPException(404)
