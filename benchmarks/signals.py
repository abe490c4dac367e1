"""The adaptive strategy under replay, from five choices of seeds: on more tasks, without each signal, and its CPU.

python -m benchmarks.signals tasks      the judged, extra and held-out tasks, beside semantic PageRank
python -m benchmarks.signals signals    what each signal adds on the judged tasks: some five CPU minutes
python -m benchmarks.signals urls       how often a URL with topic terms in it is on the topic
python -m benchmarks.signals cpu        ranking and learning over each whole web
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from time import process_time

import numpy as np

from benchmarks.closed_web import Crawl, Task, Web
from benchmarks.kept_pages import BORDERLINE, TESTWEB, judgments
from semcrawl.config import load_config
from semcrawl.frontier.strategies.adaptive.priors import SIGNALS
from semcrawl.settings import CrawlSettings, TopicSettings
from semcrawl.topic import build_topic
from semcrawl.visits import ALL_TERMS

# Model-written topics, graded by the scorer. The priors were fitted on the judged and the extra tasks alone.
TOPICS = {
    "extra": {
        "campus-chemistry": "化学 催化 分子 合成 有机 电池 材料 反应",
        "campus-environment": "环境保护 生态 污染 碳中和 气候 排放 环保 水质",
        "portal-cars": "汽车 车型 发动机 新车 轿车 油耗 变速箱 试驾",
        "portal-film": "电影 导演 票房 演员 影片 上映 电视剧 主演",
        "portal-military": "军事 军队 导弹 战机 海军 武器 航母 国防",
        "wiki-birds": "bird species nest plumage beak feather wing egg",
        "wiki-mathematics": "mathematics theorem algebra geometry equation calculus proof integer",
    },
    "held-out": {
        "campus-law": "法律 法学 法治 司法 法院 律师 立法 宪法",
        "campus-sports": "体育 足球 篮球 排球 运动会 运动员 冠军 锻炼",
        "portal-education": "教育 高考 学校 学生 考试 招生 留学 教师",
        "portal-travel": "旅游 景区 游客 酒店 旅行 景点 度假 民宿",
        "wiki-computing": "computer software programming internet linux microsoft processor algorithm",
        "wiki-religion": "religion god church bible prayer faith theology worship",
    },
}
# Signals that can stand in for one another, and so are also switched off together.
OVERLAPPING = (
    "anchor, partial, context, url",
    "parents, pagerank, siblings",
    "hubs, exploration, layout",
    "partial, context, siblings, layout",
)
WEBS = ("campus", "portal", "wiki")
SEED_CHOICES = 5
CAP = 1500  # pages a run; one that has not reached a recall by then counts as this many
TRIAL_PAGES = 60  # a seed from which a crawl ends sooner is a dead end, and is passed over

Case = tuple[str, Task, int]  # the set that a task belongs to, the task, and its own seed


def cases(sets: Sequence[str]) -> Iterator[Case]:
    for name in WEBS:
        web = Web(name)
        for path in sorted((TESTWEB / "tasks").glob(f"{name}-*.toml")):
            config = load_config(path)
            seed = web.number(config.crawl.seeds[0])
            yield "judged", Task(web, build_topic(config.topic), judgments(path.stem)), seed
        for kind in sets:
            for words in (words for task, words in TOPICS[kind].items() if task.startswith(name)):
                topic = build_topic(TopicSettings(keywords={word: {} for word in words.split()}))
                yield kind, Task(web, topic), seed


def seed_choices(task: Task, own: int) -> list[int]:
    """The task's own seed, and then pages off the topic, drawn at random."""
    drawn = random.Random(0).sample(sorted(task.web.pages.keys() - task.judged.keys()), 100)
    trial = CrawlSettings(strategy="bfs")
    alive = (seed for seed in drawn if len(list(islice(Crawl(task, [seed], trial), TRIAL_PAGES))) == TRIAL_PAGES)
    return [own, *islice(alive, SEED_CHOICES - 1)]


def measure(all_cases: Iterator[Case], contenders: dict[str, CrawlSettings]) -> dict[str, np.ndarray]:
    """For each set of tasks, an array of runs by contenders by figures."""
    runs = {}
    for kind, task, own in all_cases:
        for seed in seed_choices(task, own):
            row = [task.figures(Crawl(task, [seed], settings), CAP) for settings in contenders.values()]
            runs.setdefault(kind, []).append(row)
    return {kind: np.array(rows) for kind, rows in runs.items()}


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def compare_tasks(all_cases: Iterator[Case]) -> None:
    contenders = {name: CrawlSettings(strategy=name) for name in ("adaptive", "semantic-pagerank")}
    print_head("Tasks", *contenders)
    for kind, runs in measure(all_cases, contenders).items():
        means = zip(runs[:, :, 0].mean(axis=0), *np.exp(np.log(runs[:, :, 1:]).mean(axis=0)).T, strict=True)
        print_row(f"{len(runs) // SEED_CHOICES} {kind}", *("{:.2f} / {:.0f} / {:.0f}".format(*mean) for mean in means))


def compare_signals(all_cases: Iterator[Case]) -> None:
    lacking = {
        name: CrawlSettings(strategy="adaptive", parameters={"without": name}) for name in (*SIGNALS, *OVERLAPPING)
    }
    runs = np.concatenate(list(measure(all_cases, {"all": CrawlSettings(strategy="adaptive"), **lacking}).values()))
    print_head("Without", "harvest_at_r", "pages_to_50", "pages_to_80")
    for place, name in enumerate(lacking, 1):
        logs = np.log(runs[:, place, 1:] / runs[:, 0, 1:])
        changes = zip(np.expm1(logs.mean(axis=0)), logs.std(axis=0) / len(logs) ** 0.5, strict=True)
        harvest = (runs[:, place, 0] - runs[:, 0, 0]).mean()
        print_row(f"`{name}`", f"{harvest:+.3f}", *("{:+.0%} ± {:.0%}".format(*change) for change in changes))


def count_urls(all_cases: Iterator[Case]) -> None:
    counts = np.zeros((3, 2), int)
    for _, task, _ in all_cases:
        on_topic, anchored = np.zeros((2, len(task.glance)), bool)
        on_topic[[number for number, document in task.judged.items() if document != BORDERLINE]] = True
        for number, page in task.web.pages.items():
            anchored[page.targets[task.signals[number].anchor[:, ALL_TERMS] > 0]] = True
        kinds = task.glance >= 0, task.glance > 0, (task.glance > 0) & ~anchored
        counts += [(kind.sum(), on_topic[kind].sum()) for kind in kinds]
    print_head("URLs", "Number", "On the topic")
    for name, (urls, hits) in zip(
        ("all", "with topic terms", "with them, and none in any anchor"), counts, strict=True
    ):
        print_row(name, f"{urls:,}", f"{hits / urls:.0%}")


def compare_cpu(all_cases: Iterator[Case]) -> None:
    """All of the frontier's work counts: the graph, PageRank, the queues and the reasons for each fetch too."""
    strategies = ("adaptive", "semantic-pagerank", "bfs")
    print_head("Web, ms a page", *strategies)
    for name, (_, task, seed) in zip(WEBS, islice(all_cases, 0, None, 2), strict=True):
        costs = []
        for strategy in strategies:
            start = process_time()
            pages = sum(1 for _ in Crawl(task, [seed], CrawlSettings(strategy=strategy)))
            costs.append(f"{1000 * (process_time() - start) / pages:.2f}")
        print_row(name, *costs)


def main() -> None:
    tables = {
        "tasks": (compare_tasks, list(TOPICS)),
        "signals": (compare_signals, []),
        "urls": (count_urls, ["held-out"]),
        "cpu": (compare_cpu, []),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=tables, nargs="?", default="tasks")
    compare, sets = tables[parser.parse_args().table]
    compare(cases(sets))


if __name__ == "__main__":
    main()
