"""Topics made from 20 examples, beside each class's bare name: `python -m benchmarks.examples [--seed N]`.

The articles and labels are Sogou Labs'. The method's constants were chosen on the even-numbered articles, so the
examples are drawn from those, and F1 is measured on the 1,500 odd-numbered ones at the default threshold.
"""

import argparse
import json
import lzma
import random
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.testweb import SHARED
from semcrawl.api.starting import topic_from_examples
from semcrawl.api.topics import load_topic, new_topic
from semcrawl.records import Document

CORPUS = SHARED / "corpus" / "sogou-news.jsonl.xz"
EXAMPLES = 20


def measure(config: Path, label: str, articles: list[dict[str, str]]) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    topic = load_topic(config)
    kept = [row["class"] for row in articles if topic.score(Document(text=row["text"])).relevance >= topic.threshold]
    right, wanted = kept.count(label), sum(row["class"] == label for row in articles)
    return right / max(len(kept), 1), right / wanted, 2 * right / (len(kept) + wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the draw of examples")
    draw = random.Random(parser.parse_args().seed)
    with lzma.open(CORPUS, "rt", encoding="utf-8") as lines:
        articles = [json.loads(line) for line in lines]
    print("name F1  examples F1  precision  recall  class")
    rows = []
    with TemporaryDirectory() as scratch:
        for label in sorted({row["class"] for row in articles}):
            examples = draw.sample([row for row in articles[::2] if row["class"] == label], EXAMPLES)
            texts = {row["text"] for row in examples}
            unseen = [row for row in articles[1::2] if row["text"] not in texts]
            file = Path(scratch, f"{label}.jsonl")
            file.write_text("\n".join(map(json.dumps, examples)), "utf-8")
            made = topic_from_examples(file, label, file.with_suffix(".toml")).path
            precision, recall, f1 = measure(made, label, unseen)
            bare = measure(new_topic(label, Path(scratch, f"{label}-bare.toml")), label, unseen)[2]
            rows.append((bare, f1, precision, recall))
            report(label, *rows[-1])
    report("mean", *map(mean, zip(*rows, strict=True)))


def report(label: str, bare: float, f1: float, precision: float, recall: float) -> None:
    print(f"{bare:7.2f}  {f1:11.2f}  {precision:9.2f}  {recall:6.2f}  {label}", flush=True)


if __name__ == "__main__":
    main()
