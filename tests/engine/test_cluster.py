import os
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import semcrawl
from benchmarks.local_cluster import SEALED, can_seal
from tests.crawls.support import ENVIRONMENT, config
from tests.engine.sites import FAULTS

ROOT = Path(__file__).parents[2]
needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")


@needs_ray
def test_a_cluster_gives_the_same_pages_politely_though_a_page_a_node_and_the_coordinator_fail(tmp_path):
    if not can_seal():
        pytest.skip("Ray is started only in a network namespace, and none can be made here")
    log = tmp_path / "work.log"
    environment = ENVIRONMENT | {"PYTHONPATH": os.pathsep.join([str(FAULTS), str(ROOT)]), "WORK_LOG": str(log)}
    command = [*SEALED, sys.executable, "-m", "tests.engine.cluster_scenario", tmp_path, log]
    subprocess.run(command, env=environment, check=True, timeout=300)


@needs_ray
@pytest.mark.parametrize("address", ["local", "", "ray://127.0.0.1:{}", "127.0.0.1:99999", "127.0.0.1:{}"])
def test_a_wrong_address_is_refused_and_starts_no_cluster(tmp_path, address):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        with pytest.raises(semcrawl.InputError, match=r"HOST:PORT|nothing answers"):
            semcrawl.crawl(config(f"http://127.0.0.1:{port}/"), tmp_path / "out", ray=address.format(port))
    assert not (tmp_path / "out").exists()


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(semcrawl.InputError, match=r"install .*ray$"):
        semcrawl.crawl(config("http://127.0.0.1/"), tmp_path / "out", ray="auto")
