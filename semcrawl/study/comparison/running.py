"""A whole comparison: every contender's run, graded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from threading import Event

from semcrawl import __version__
from semcrawl.engine.control import Control
from semcrawl.engine.placement import make_worker
from semcrawl.settings import Config
from semcrawl.study.comparison.contenders import Contender
from semcrawl.study.comparison.grading import Result, Tally, pooled_judgments
from semcrawl.study.comparison.judgments import Judgments
from semcrawl.study.comparison.replaying import Fetch, Replayer
from semcrawl.topic import Topic, build_topic

Report = Callable[[str], None]  # is given each message for the user as it arises


@dataclass(frozen=True, slots=True)
class Comparison:
    topic: str
    judged: bool  # by outside judgments, and not by semcrawl's own scorer
    relevant: int
    results: list[Result]  # in the order in which they ran
    notes: list[str]
    method: list[str]  # what another person needs to repeat it

    @property
    def ranking(self) -> list[Result]:
        """Best first: by the pages to 80% recall, then by what was found, then by the pages to 50%."""
        return sorted(self.results, key=lambda row: (row.pages_to(0.8) or inf, -row.found, row.pages_to(0.5) or inf))

    @property
    def grading(self) -> str:
        if self.judged:
            return (
                f"Graded by outside judgments, which hold {self.relevant:,} documents on the topic. "
                "Pages that they call borderline are not counted."
            )
        return (
            "Graded by semcrawl's own scorer, with the full topic, which favours the strategies that it guides. "
            f"Recall counts the {self.relevant:,} documents on the topic that all runs together found."
        )


async def run_comparison(
    config: Config,
    contenders: Sequence[Contender],
    judgments: Judgments | None = None,
    stop_at: float = 1.0,
    report: Report = lambda _: None,
    cancel: Event | None = None,
) -> Comparison:
    """With judgments, a run ends once its recall reaches `stop_at`."""
    topic = build_topic(config.topic)
    worker = make_worker(config, topic)
    runs = []
    try:
        replayer = Replayer(worker, config.topic, topic, [contender.config.topic for contender in contenders])
        for contender in contenders:
            if cancel and cancel.is_set():
                break
            runs.append(await _run(replayer, contender, judgments, stop_at, cancel))
            report(f"{len(runs)} of {len(contenders)}: {contender.name} fetched {len(runs[-1]):,} pages")
    finally:
        await worker.aclose()

    truth = judgments or pooled_judgments((fetch for run in runs for fetch in run), topic.threshold)
    results, found = [], set()
    for contender, run in zip(contenders, runs, strict=False):
        tally, urls = Tally(truth), [fetch.url for fetch in run]
        for url in urls:
            tally.see(url)
        results.append(Result(contender.name, contender.strategy, contender.without, truth.relevant, urls, tally.curve))
        found |= tally.found
    notes = list(topic.notes)
    if not found:
        doubt = "the judgments name URLs of this archive" if judgments else "the archive holds the topic"
        notes.append(f"No run found a page on the topic. Check that {doubt}, or allow more pages.")
    return Comparison(topic.name, judgments is not None, truth.relevant, results, notes, _method(config, topic))


def _method(config: Config, topic: Topic) -> list[str]:
    crawl, archive = config.crawl, config.network.replay
    return [
        f"semcrawl {__version__}, replaying {archive and archive.name}, with the random seed {crawl.random_seed}",
        f"Up to {crawl.max_pages:,} pages a run, from {len(crawl.seeds):,} seed(s), the first being {crawl.seeds[0]}",
        f"Keywords: {', '.join(config.topic.keywords) or 'none'}; threshold {topic.threshold:g}",
        *(f"{name}, SHA-256 {digest}" for name, digest in topic.inputs),
        "Published strategies are semcrawl's adaptations of them, as its manual describes",
    ]


async def _run(
    replayer: Replayer, contender: Contender, judgments: Judgments | None, stop_at: float, cancel: Event | None
) -> list[Fetch]:
    control, tally = Control(), judgments and Tally(judgments)
    fetches: list[Fetch] = []

    def watch(fetch: Fetch) -> None:
        fetches.append(fetch)
        if tally:
            tally.see(fetch.url)
        if (tally and tally.has_reached(stop_at)) or (cancel and cancel.is_set()):
            control.stop.set()

    await replayer.crawl(contender.config, control, watch)
    return fetches
