"""The folder's state, a new topic, and the Crawl and Map views."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel

from semcrawl.api import results
from semcrawl.api.arguments import as_config
from semcrawl.api.crawling import CURABLE
from semcrawl.api.demonstration import prepare_demo
from semcrawl.api.workspace import begin_topic, editable_config
from semcrawl.config.editing import change_settings, written_settings
from semcrawl.files import split_words
from semcrawl.shipped import shipped
from semcrawl.workbench.routes.common import Current, answer, listed

router = APIRouter()
SHOWN = 8  # finds, dead seeds and failing hosts: what fits on a laptop's screen
_SECTIONS = {"crawl": {"seeds", "max_pages"}, "network": {"delay", "contact", "allow_networks"}}


class NewTopic(BaseModel):
    name: str
    keywords: str = ""
    ontologies: list[str] = []
    seeds: list[str] = []


class Settings(BaseModel):
    """Only those that are sent are changed."""

    seeds: list[str] = []
    max_pages: int = 0
    delay: float = 0
    contact: str = ""
    allow_networks: list[str] = []


@router.get("/state")
def state(session: Current) -> Response:
    workspace = session.workspace
    activity, report = session.activity(workspace), session.report
    name = workspace.topic or (workspace.config and as_config(workspace.config).topic.name)
    progress = report.progress if activity == "running" else None
    return answer(
        {
            "workspace": workspace,
            "name": name,
            "activity": activity,
            "error": report.error,
            "speed": progress and progress.pages_per_second,
            "offline": bool(progress and progress.offline),
            "ontologies": list(shipped("ontologies")),
        }
    )


@router.post("/new")
def new(session: Current, topic: NewTopic) -> Response:
    return answer(begin_topic(session.folder, topic.name, split_words(topic.keywords), topic.ontologies, topic.seeds))


@router.post("/demo")
def demo(session: Current) -> Response:
    prepare_demo(session.folder)
    session.start_crawl(retry_failed=False)
    return answer()


@router.get("/settings")
def settings(session: Current) -> Response:
    workspace = session.workspace
    path = workspace.config or editable_config(workspace)
    config, seeds = as_config(path), written_settings(path).get("crawl", {}).get("seeds", [])
    network = config.network
    archive = network.replay or workspace.replay
    return answer(
        {
            "seeds": seeds if isinstance(seeds, list) else [seeds],
            "max_pages": config.crawl.max_pages,
            "delay": network.delay,
            "contact": network.contact,
            "allow_networks": network.allow_networks,
            "replay": archive and Path(archive).name,
        }
    )


@router.post("/settings")
def save_settings(session: Current, changes: Settings) -> Response:
    sent = {section: changes.model_dump(include=keys, exclude_unset=True) for section, keys in _SECTIONS.items()}
    with session.editing() as config:
        change_settings(config, sent)
    return answer()


@router.post("/start")
def start(session: Current, retry: Annotated[bool, Body(embed=True)] = False) -> Response:
    session.start_crawl(retry)
    return answer()


@router.post("/pause")
def pause(session: Current) -> Response:
    session.pause_crawl()
    return answer()


@router.get("/crawl")
def board(session: Current) -> Response:
    status: results.Status = session.figure("status")
    worst = dict(islice(status.failures_by_host.items(), SHOWN))
    return answer(
        {
            "status": replace(status, failures_by_host=worst, dead_seeds=status.dead_seeds[:SHOWN]),
            "curable": not CURABLE.isdisjoint(status.failures),
            "curve": session.figure("harvest"),
            "hosts": session.figure("hosts"),
            "newest": [listed(page) for page in results.pages(session.folder, order="newest", limit=SHOWN)],
        }
    )


@router.get("/map")
def site_map(session: Current) -> Response:
    return answer(session.figure("map"))
