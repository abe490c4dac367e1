"""The server of the test webs, which runs a crawler and judges it by the requests that reach it on loopback."""

import json
import subprocess
import sys
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"  # outside data, beside the checkout
TESTWEB = SHARED / "testweb"
TASKS = sorted(task.stem for task in (TESTWEB / "tasks").glob("*.toml"))
CRAWL = [sys.executable, "-m", "semcrawl", "crawl", "{config}", "--out", "{out}"]
LONGEST_RUN = 900  # seconds


def scrapy(python: str, mode: str) -> list[str]:
    return [python, str(TESTWEB / "peers" / "scrapy_peer.py"), mode, "{config}", "{out}"]


def judged(task: str, crawler: list[str], *options: str) -> dict:
    command = [sys.executable, str(TESTWEB / "testweb"), *options, "run", task, *crawler]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=LONGEST_RUN)
    if done.returncode:
        sys.exit(f"{' '.join(crawler)} failed on {task}:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def until_80(task: str, crawler: list[str], latency: float = 0) -> dict:
    figures = judged(task, crawler, "--stop-at", "0.8", "--latency", str(latency))
    if figures["pages_to_80"] is None:
        sys.exit(f"{' '.join(crawler)} ended on {task} after {figures['pages']} pages, short of 80% recall.")
    return figures
