"""Latent semantic analysis of a crawl. Unlabelled pages show which words go together, so few labels go a long way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semcrawl.records import Document
from semcrawl.topic.features import Keys, find_words, readable_text, word_strengths
from semcrawl.topic.learned import SHORT_TEXT

MOST_WORDS = 30_000  # the commonest; a stored model then takes half a megabyte
FEWEST_PAGES = 3  # a rarer word says nothing about other pages
THEMES = 128  # about as many as 200 labels can weigh
FLAT = 1e-6  # of the main theme's variance; less is only rounding, as where pages repeat each other
PASSES = 2  # over the pages, after the first; more hardly turn the themes


@dataclass(frozen=True)
class Themes:
    keys: Keys  # of the words, in order
    rarity: NDArray[np.float16]
    of_words: NDArray[np.float32]  # a row a word, and a column a theme
    of_pages: NDArray[np.float32]  # a row a page


def find_themes(documents: Sequence[Document]) -> Themes:
    from scipy.sparse import csr_array

    rows = [word_strengths(find_words(readable_text(document)).keys) for document in documents]
    columns = np.concatenate([row for row, _ in rows], dtype=np.int32, casting="unsafe")
    pages = np.bincount(columns, minlength=1)
    recurring = np.flatnonzero(pages >= FEWEST_PAGES)
    used = np.sort(recurring[np.argsort(-pages[recurring], kind="stable")[:MOST_WORDS]]).astype(np.uint32)
    rarity = np.log(len(rows) / pages[used]).astype(np.float16)
    if not rarity.any():
        return Themes(used, rarity, np.zeros((len(used), 0), np.float32), np.zeros((len(rows), 0), np.float32))

    strengths = np.concatenate([row for _, row in rows])
    matrix = csr_array((strengths, columns, np.cumsum([0, *(len(row) for row, _ in rows)])))[:, used]
    matrix.data *= rarity[matrix.indices]
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)) + SHORT_TEXT, np.diff(matrix.indptr))
    of_words = _main_directions(matrix)
    return Themes(used, rarity, of_words, matrix @ of_words)


def _main_directions(matrix: Any) -> NDArray[np.float32]:
    """A basis of about the leading right singular vectors, by subspace iteration.

    The model needs only their span, and that only roughly, so an exact SVD would be wasted.
    """
    directions = np.random.default_rng(0).standard_normal((matrix.shape[1], min(THEMES, *matrix.shape)), np.float32)
    for _ in range(1 + PASSES):
        directions = matrix.T @ np.linalg.qr(matrix @ directions)[0]
    # Made orthonormal through the small Gram matrix, which is much quicker than a QR of the tall one.
    squares, axes = np.linalg.eigh((directions.T @ directions).astype(np.float64))
    real = squares > FLAT * squares[-1]
    basis: NDArray[np.float32] = directions @ (axes[:, real] / np.sqrt(squares[real])).astype(np.float32)
    return basis
