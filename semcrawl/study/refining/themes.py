"""Latent semantic analysis of a crawl. Unlabelled pages show which words go together, so few labels go a long way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semcrawl.records import Document
from semcrawl.topic.features import Keys, find_words, readable_text, word_strengths
from semcrawl.topic.learned import SHORT_TEXT

MOST_WORDS = 30_000  # the commonest; a stored model then takes half a megabyte
FEWEST_PAGES = 3  # a rarer word says nothing about other pages
THEMES = 128  # about as many as 200 labels can weigh


@dataclass(frozen=True)
class Themes:
    keys: Keys  # of the words, in order
    rarity: NDArray[np.float16]
    of_words: NDArray[np.float32]  # a row a word, and a column a theme
    of_pages: NDArray[np.float32]  # a row a page


def find_themes(documents: Sequence[Document]) -> Themes:
    from scipy.sparse import csr_array
    from sklearn.utils.extmath import randomized_svd

    rows = [word_strengths(find_words(readable_text(document)).keys) for document in documents]
    keys, columns, pages = np.unique(np.concatenate([row for row, _ in rows]), return_inverse=True, return_counts=True)
    commonest = np.argsort(-pages, kind="stable")[:MOST_WORDS]
    used = np.sort(commonest[pages[commonest] >= FEWEST_PAGES])
    rarity = np.log(len(rows) / pages[used]).astype(np.float16)
    if not rarity.any():
        return Themes(keys[used], rarity, np.zeros((len(used), 0), np.float32), np.zeros((len(rows), 0), np.float32))

    strengths = np.concatenate([row for _, row in rows], dtype=np.float32)
    matrix = csr_array((strengths, columns, np.cumsum([0, *(len(row) for row, _ in rows)])))[:, used]
    matrix.data *= rarity[matrix.indices]
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)) + SHORT_TEXT, np.diff(matrix.indptr))
    of_words = randomized_svd(matrix, min(THEMES, *matrix.shape), n_iter=2, random_state=0)[2].T
    return Themes(keys[used], rarity, of_words, matrix @ of_words)
