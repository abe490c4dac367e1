import asyncio
import subprocess
import sys

import pytest

import semcrawl
from semcrawl.api.demonstration import prepare_demo
from semcrawl.engine.checkpoint import CHECKPOINT_NAME
from tests.crawls import support
from tests.crawls.support import config_file, page
from tests.scripted_server import ScriptedServer


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return prepare_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def whole(config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    semcrawl.crawl(config, folder)
    return folder


def order(folder):
    return [entry.url for entry in semcrawl.fetch_log(folder)]


def test_a_crawl_keeps_the_culture_pages_and_no_near_miss(whole):
    kept = {page.url: page for page in semcrawl.pages(whole)}
    assert "http://shuyuan.example/jingdian/daodejing.html" in kept  # in traditional characters
    assert not [url for url in kept if "/keji/" in url or "/tiyu/" in url]
    assert [page.relevance for page in kept.values()] == sorted(
        (page.relevance for page in kept.values()), reverse=True
    )
    assert semcrawl.status(whole).on_topic == len(kept)


def test_pages_arrive_in_a_for_loop(config, whole, tmp_path):
    arrived = {page.url for page in semcrawl.Crawler(config, tmp_path)}
    assert arrived >= {page.url for page in semcrawl.pages(whole)}
    assert list(semcrawl.Crawler(config, tmp_path)) == []


def test_it_works_inside_a_running_event_loop(config, whole, tmp_path):
    async def as_in_a_notebook():
        assert semcrawl.crawl(config, tmp_path, max_pages=10).status.fetched == 10
        return [page async for page in semcrawl.Crawler(config, tmp_path)]

    assert asyncio.run(as_in_a_notebook())
    assert sorted(order(tmp_path)) == sorted(order(whole))


def test_leaving_the_loop_frees_the_folder(config, tmp_path):
    crawler = semcrawl.Crawler(config, tmp_path)
    for _ in crawler:
        break
    assert not crawler.running
    assert semcrawl.crawl(config, tmp_path).reason == "frontier-empty"


@pytest.mark.parametrize("damage", [None, "delete", "cut"])
def test_a_resumed_crawl_goes_on_alike_whatever_became_of_its_checkpoint(config, tmp_path, damage):
    semcrawl.crawl(config, tmp_path / "whole", strategy="bfs")
    semcrawl.crawl(config, tmp_path / "split", strategy="bfs", max_pages=20)
    checkpoint = tmp_path / "split" / CHECKPOINT_NAME
    if damage == "delete":
        checkpoint.unlink()
    elif damage == "cut":
        checkpoint.write_bytes(checkpoint.read_bytes()[:5000])
    semcrawl.crawl(config, tmp_path / "split", strategy="bfs")
    assert order(tmp_path / "split") == order(tmp_path / "whole")
    assert semcrawl.status(tmp_path / "split") == semcrawl.status(tmp_path / "whole")


def test_why_gives_the_path_from_the_seed(whole):
    hops = semcrawl.why(whole, "shuyuan.example/jingdian/daodejing.html")
    assert hops[0].url == "http://menhu.example/"
    assert hops[-1].anchor
    assert hops[-1].fetch.signals
    assert [hop.fetch.number for hop in hops] == sorted(hop.fetch.number for hop in hops)


def test_mistakes_are_named_before_the_folder_is_made(config, tmp_path):
    with pytest.raises(semcrawl.InputError, match="Did you mean bfs"):
        semcrawl.crawl(config, tmp_path / "out", strategy="bsf")
    with pytest.raises(semcrawl.InputError, match="no seeds"):
        semcrawl.crawl({"topic": {"keywords": ["国学"]}}, tmp_path / "out")
    with pytest.raises(TypeError, match="max_pages"):
        semcrawl.crawl(config, tmp_path / "out", max_page=3)
    assert not (tmp_path / "out").exists()


@pytest.fixture
def replayed(tmp_path):
    """A server, and the configuration, folder and archive of a crawl of one page of its archived copy."""
    with ScriptedServer({"/": page("京剧", "/a"), "/a": page("昆曲", "/b"), "/b": page("越剧")}) as server:
        settings, archive = config_file(tmp_path, support.config(server.url("/"))), tmp_path / "web.warc"
        semcrawl.crawl(settings, tmp_path / "live")
        semcrawl.export(tmp_path / "live", archive, semcrawl.PageFilter(on_topic=None, every_page=True))
        semcrawl.crawl(settings, tmp_path / "replayed", replay=archive, max_pages=1)
        yield server, settings, tmp_path / "replayed", archive


def test_a_crawl_of_an_archive_keeps_to_it_until_told_to_go_live(replayed):
    server, settings, folder, archive = replayed
    asked = server.paths()
    summary = semcrawl.crawl(settings, folder, max_pages=2)
    assert (summary.status.fetched, server.paths()) == (2, asked)
    assert str(archive) in summary.notes[0]
    archive.unlink()
    with pytest.raises(semcrawl.InputError, match="which is gone"):
        semcrawl.crawl(settings, folder)
    assert semcrawl.crawl(settings, folder, live=True).status.fetched == 3
    assert server.paths().count("/b") == asked.count("/b") + 1
    assert not semcrawl.crawl(settings, folder).notes


def test_a_refresh_of_an_archive_must_be_told_where_to_read(replayed):
    server, _, folder, archive = replayed
    asked = server.paths()
    with pytest.raises(semcrawl.InputError, match="--replay, or add --live"):
        semcrawl.refresh(folder)
    with pytest.raises(semcrawl.InputError, match="one of the two"):
        semcrawl.refresh(folder, replay=archive, live=True)
    assert (semcrawl.refresh(folder, replay=archive).tally.unchanged, server.paths()) == (1, asked)
    assert semcrawl.refresh(folder, live=True).tally.unchanged == 1
    assert server.paths().count("/") == asked.count("/") + 1


def test_reading_a_crawl_loads_neither_the_crawler_nor_the_learners():
    script = "import sys, semcrawl; semcrawl.status; print({'httpx', 'scipy', 'sklearn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], encoding="utf-8", timeout=120).strip() == "set()"
