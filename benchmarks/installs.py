"""Installs semcrawl as users do, outside the checkout, and uses it with every warning shown.

`python -m benchmarks.installs PYTHON...` gives the matrix of Pythons and sources. The wheel is built from the working
tree, by way of the source archive; the git URL gives the last commit. `--platforms` installs nothing, and checks that
other systems need no compiler. It exits with 1 on any failure.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread, Timer
from urllib.request import ProxyHandler, build_opener

import psutil

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--no-python-downloads"]
PATIENCE = 600  # seconds for one command
VERSIONS = ("3.11", "3.12", "3.13")
# Each platform, with the extras that it can have.
EXTRAS = ("browser", "parquet", "pdf", "plot")
PLATFORMS = {
    "x86_64-pc-windows-msvc": (*EXTRAS, "ray"),
    "aarch64-apple-darwin": (*EXTRAS, "ray"),
    "x86_64-apple-darwin": EXTRAS,
    "x86_64-manylinux_2_28": (*EXTRAS, "ray"),
    "aarch64-manylinux_2_28": (*EXTRAS, "ray"),
}
# Model-written. Only the shipped ontology knows what the first page is about, and only the lexicon the second.
PAGES = {
    "opera.html": ("昆曲和京剧", "昆曲的水磨腔婉转细腻，京剧的生旦净丑各有程式。"),
    "sport.html": ("中超的点球和任意球", "中超和英超的前锋射门，守门员扑出点球、角球和任意球，越位之后又有乌龙球。"),
    "weather.html": ("明天有雨", "冷空气南下，出门请带伞。"),
}
CONFIG = """
[topic]
keywords = ["足球"]
ontologies = ["traditional-culture"]
[crawl]
seeds = ["{url}"]
[network]
delay = 0
proxy = ""
allow_networks = ["127.0.0.1/32"]
"""


class Failure(Exception):
    pass


def expect(holds: object, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)


def run(*command: str | Path, code: int = 0, **options: object) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=PATIENCE, **options)
    expect(done.returncode == code, f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stderr}")
    return done


class Installation:
    """A new environment, and an empty folder to work in. Unless pip installed it, it starts without bytecode."""

    def __init__(self, python: str, source: str, folder: Path, with_pip: bool) -> None:
        self.work, environment = folder / "工作", folder / "environment"
        self.work.mkdir()
        self.scripts = environment / ("Scripts" if sys.platform == "win32" else "bin")
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {
            "PYTHONWARNINGS": "default",
            "PYTHONUTF8": "1",
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),  # for uv
        }
        if with_pip:
            run(python, "-m", "venv", environment)
            run(self.scripts / "python", "-m", "pip", "install", source, cwd=self.work)
        else:
            run(*UV, "venv", "--python", python, environment)
            run(*UV, "pip", "install", "--python", environment, source, cwd=self.work)

    def run(self, program: str, *arguments: str, code: int = 0) -> subprocess.CompletedProcess[str]:
        done = run(self.scripts / program, *arguments, code=code, cwd=self.work, env=self.variables)
        expect("Warning" not in done.stderr, f"{' '.join(arguments)} warned:\n{done.stderr}")
        return done

    def semcrawl(self, line: str) -> str:
        return self.run("semcrawl", *line.split()).stdout


def check_package(installed: Installation) -> None:
    expect(re.fullmatch(r"semcrawl \d\S+\n", installed.semcrawl("--version")), "--version gives no version")
    package = Path(
        installed.run("python", "-c", "from semcrawl import *; import semcrawl as s; print(s.__file__)").stdout
    )
    expect(installed.scripts.parent.resolve() in package.resolve().parents, f"semcrawl was imported from {package}")
    expect(package.with_name("py.typed").exists(), "py.typed is missing")
    expect("本科" in installed.semcrawl("topic show university"), "the shipped configuration gives no terms")


def check_demo(installed: Installation) -> None:
    installed.semcrawl("demo --out demo")
    expect(json.loads(installed.semcrawl("status demo --json"))["on_topic"], "the demo finds nothing")
    expect("昆曲" in installed.semcrawl("search demo 昆曲"), "search finds nothing")
    # These load the libraries that a crawl does without.
    installed.semcrawl("export demo --format text --segment -o corpus")
    installed.semcrawl("export demo -o report.html")
    installed.semcrawl("sample demo -o sheet.xlsx")
    installed.semcrawl("suggest demo")
    installed.semcrawl("topic merge demo -o merged.owl")
    installed.run("python", "-c", "import gensim.models, pyhornedowl")  # the demo needs neither


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def check_crawl(installed: Installation) -> None:
    (site := installed.work / "site").mkdir()
    for name, (title, sentence) in PAGES.items():
        (site / name).write_text(f"<meta charset=gbk><title>{title}</title><h1>{title}</h1><p>{sentence * 9}", "gbk")
    with serving(site) as url:
        (installed.work / "live.toml").write_text(CONFIG.format(url=url), "utf-8")
        for workers in (1, 2):
            installed.semcrawl(f"crawl live.toml --out live{workers} --workers {workers}")
            kept = {json.loads(line)["url"] for line in installed.semcrawl(f"export live{workers}").splitlines()}
            expect(kept == {url + "opera.html", url + "sport.html"}, f"the crawl kept {kept}")


def check_workbench(installed: Installation) -> None:
    command = [installed.scripts / "semcrawl", "ui", "demo", "--port", "0", "--no-browser"]
    with psutil.Popen(
        command, cwd=installed.work, env=installed.variables, stderr=subprocess.PIPE, encoding="utf-8"
    ) as server:
        (watchdog := Timer(PATIENCE, server.kill)).start()
        said = ""
        try:
            while not (address := re.search(r"http://127\.0\.0\.1:\d+/", said)):
                expect(line := server.stderr.readline(), f"the workbench ended:\n{said}")
                said += line
            for path, mark in {"": "main.js", "main.js": "import", "api/pages?q=%E6%98%86": "kunqu"}.items():
                with build_opener(ProxyHandler({})).open(address[0] + path, timeout=PATIENCE) as answer:
                    expect(mark in answer.read().decode(), f"the workbench's /{path} lacks {mark}")
        finally:
            watchdog.cancel()
            server.terminate()
        said += server.stderr.read()
    expect("Warning" not in said and "Traceback" not in said, f"the workbench complained:\n{said}")


def check_missing_extra(installed: Installation) -> None:
    export = ["export", "demo", "-o", "pages.parquet"]
    cure = installed.run("semcrawl", *export, code=2).stderr.rpartition("To install it: ")[2]
    run(cure.strip(), shell=True, cwd=installed.work, env=installed.variables)
    installed.run("semcrawl", *export)


def failures(installed: Installation) -> Iterator[str]:
    for check in (check_package, check_demo, check_crawl, check_workbench, check_missing_extra):
        try:
            check(installed)
        except Failure as failure:
            yield f"FAILED: {failure}"


def check_installs(pythons: list[str], sources: list[str], with_pip: bool) -> bool:
    passed = True
    with tempfile.TemporaryDirectory() as built:
        run(*UV, "build", "--out-dir", built, ROOT)
        requirements = {"wheel": str(next(Path(built).glob("*.whl"))), "git": f"git+{ROOT.as_uri()}"}
        for python in pythons:
            for source in sources:
                start = time.monotonic()
                with tempfile.TemporaryDirectory() as folder:
                    found = list(failures(Installation(python, requirements[source], Path(folder), with_pip)))
                passed, verdict = passed and not found, "\n".join(found) or "ok"
                version = run(python, "--version").stdout.strip()
                print(f"{version:15} {source:6} {time.monotonic() - start:4.0f} s  {verdict}", flush=True)
    return passed


def check_platforms() -> bool:
    """pip takes the newest release even if it must compile it, so that release must be the one that has a wheel."""
    passed = True
    for platform, extras in PLATFORMS.items():
        for version in VERSIONS:
            resolve = [*UV, "pip", "compile", ROOT / "pyproject.toml", "--no-header", "--no-annotate"]
            resolve += ["--python-platform", platform, "--python-version", version, *(f"--extra={e}" for e in extras)]
            verdict = "ok"
            try:
                newest = set(run(*resolve).stdout.split())
                wheels = set(run(*resolve, "--only-binary=:all:", "--no-binary=jieba").stdout.split())  # pure Python
                expect(newest and newest == wheels, f"no wheels for {sorted(newest - wheels)}")
            except Failure as failure:
                passed, verdict = False, f"FAILED: {failure}"
            print(f"{platform:24} {version}  {verdict}", flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable], metavar="PYTHON")
    parser.add_argument("--only", choices=["wheel", "git"])
    parser.add_argument("--pip", action="store_true", help="install with pip, which is slower than uv")
    parser.add_argument("--platforms", action="store_true")
    options = parser.parse_args()
    sources = [options.only] if options.only else ["wheel", "git"]
    sys.exit(not (check_platforms() if options.platforms else check_installs(options.pythons, sources, options.pip)))


if __name__ == "__main__":
    main()
