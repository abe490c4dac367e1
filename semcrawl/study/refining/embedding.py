"""Trains word vectors on a crawl's own pages."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from semcrawl.files import replacing
from semcrawl.study.phrases import Clauses
from semcrawl.topic.vectors import WordVectors, unit_vectors

DIMENSIONS = 64  # a crawl holds too few words to fill more
FEWEST_MENTIONS = 5
FEWEST_WORDS = 100  # with a smaller vocabulary the vectors are noise
WORDS_TO_READ = 1_000_000  # over all passes, which takes a few seconds
MOST_PASSES = 20


def train_vectors(pages: Iterable[Clauses]) -> WordVectors | None:
    """The same pages always give the same vectors. None if they hold too little text."""
    texts = [[word for clause in page for word in clause if len(word) > 1] for page in pages]
    counts = Counter(word for text in texts for word in text)
    if sum(count >= FEWEST_MENTIONS for count in counts.values()) < FEWEST_WORDS:
        return None
    from gensim.models import Word2Vec

    passes = min(MOST_PASSES, max(1, WORDS_TO_READ // counts.total()))
    model = Word2Vec(texts, vector_size=DIMENSIONS, min_count=FEWEST_MENTIONS, sg=1, epochs=passes, workers=1, seed=0)
    return unit_vectors(model.wv.index_to_key, model.wv.vectors)


def write_vectors(vectors: WordVectors, path: Path) -> None:
    """In word2vec's text format."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        print(*vectors.matrix.shape, file=file)
        for word, row in zip(vectors.words, vectors.matrix, strict=True):
            print(word.replace(" ", "_"), *(f"{number:.4f}" for number in row.tolist()), file=file)
