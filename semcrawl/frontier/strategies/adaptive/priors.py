"""The signals, their features, and what each feature is believed to be worth before the first page."""

from collections.abc import Collection, Sequence

import numpy as np

from semcrawl.frontier.strategies.adaptive.model import OUTCOMES

# Log-odds of a find, a hub and an opening for each unit of a feature. They say nothing of any topic or site.
SIGNALS: dict[str, dict[str, tuple[float, float, float]]] = {
    "anchor": {
        "anchor": (3.5, 1.1, 0.2),
        "label_anchor": (-0.3, 0.8, 0.1),
    },
    "partial": {
        "partial": (0.5, 0.0, 0.0),
    },
    "context": {
        "context": (0.9, 0.9, 0.4),
    },
    "url": {
        "url": (0.5, 0.7, 0.7),
    },
    "parents": {
        "parents_relevance": (2.5, 0.6, -0.1),
    },
    "pagerank": {
        "pagerank": (0.6, 0.3, 0.3),
    },
    "anchor-words": {
        "words_find": (1.0, 0.0, 0.0),
        "words_hub": (0.0, 1.0, 0.0),
        "words_opening": (0.0, 0.0, 1.0),
        "company": (1.1, -0.4, -0.5),
    },
    "vocabulary": {
        "vocabulary": (0.3, 0.0, 0.0),
    },
    "yield": {
        "host_find": (1.0, 0.0, 0.0),
        "host_hub": (0.0, 1.0, 0.0),
        "host_opening": (0.0, 0.0, 1.0),
        "section_find": (1.0, 0.0, 0.0),
        "section_hub": (0.0, 1.0, 0.0),
        "section_opening": (0.0, 0.0, 1.0),
        "shape_find": (1.0, 0.0, 0.0),
        "shape_hub": (0.0, 1.0, 0.0),
        "shape_opening": (0.0, 0.0, 1.0),
    },
    "siblings": {
        "parent_find": (1.0, 0.0, 0.0),
        "parent_hub": (0.0, 1.0, 0.0),
        "parent_opening": (0.0, 0.0, 1.0),
        "list_find": (1.0, 0.0, 0.0),
        "list_hub": (0.0, 1.0, 0.0),
        "list_opening": (0.0, 0.0, 1.0),
        "cocitation": (1.8, -1.1, -1.2),
        "neighbours": (0.7, 0.1, 0.2),
    },
    "hubs": {
        "parent_gain": (0.9, -0.4, -0.6),
        "next_page_gain": (0.0, 3.0, 1.0),
    },
    "exploration": {
        "host_tried": (0.8, -0.4, -0.7),
        "section_tried": (-0.1, -0.4, -0.6),
        "shape_tried": (-0.3, -0.7, -0.7),
    },
    "layout": {
        "label": (-0.1, 0.3, 0.5),
        "headline": (-0.7, -0.7, -0.1),
        "no_anchor": (-0.7, 0.0, 0.0),
        "home_page": (-0.4, 0.7, 1.1),
        "near_seed": (0.0, 0.4, 0.7),
        "in_main_text": (0.2, 0.4, 0.3),
        "other_host": (0.0, 0.2, 0.3),
        "url_length": (-0.1, -0.9, -1.2),
        "depth": (0.3, -1.2, -1.5),
        "in_degree": (-1.3, -0.3, -0.7),
        "host_size": (-0.5, 0.0, 0.4),
        "section_size": (0.2, 1.3, 2.0),
        "shape_size": (0.2, 0.3, 0.6),
    },
}
BASE = (-4.2, -4.0, -2.6)
BASE_VARIANCE = 0.3  # topics differ in how common they are
VARIANCE = 0.04  # of any other weight: it takes dozens of pages to overrule a prior
_LEARNED_ELSEWHERE = ("_find", "_hub", "_opening")  # these features are themselves weights, of families and words


class Prior:
    """The beliefs as arrays, with one row a feature. The last feature is the constant."""

    def __init__(self, features: Sequence[str], without: Collection[str]) -> None:
        self.signals = [signal for signal in SIGNALS if signal not in without]
        self.weights = np.zeros((len(features), OUTCOMES), np.float32)
        self.variances = np.zeros_like(self.weights)
        self.membership = np.zeros((1 + len(self.signals), len(features)), np.float32)  # all features, then by signal
        self.membership[0] = 1
        self.weights[-1], self.variances[-1] = BASE, BASE_VARIANCE
        for place, signal in enumerate(self.signals, 1):
            for feature, weights in SIGNALS[signal].items():
                row = features.index(feature)
                self.weights[row], self.membership[place, row] = weights, 1
                self.variances[row] = 0 if feature.endswith(_LEARNED_ELSEWHERE) else VARIANCE

    def uses(self, feature: str) -> bool:
        return any(feature in SIGNALS[signal] for signal in self.signals)
