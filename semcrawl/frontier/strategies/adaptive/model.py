"""Three logistic regressions on the same features, learned from one page after another.

Each weight has a mean and a variance, and a page moves it in proportion to its variance (an extended Kalman filter
with a diagonal covariance). So a new host's own weight moves quickly, and a weight that many pages have tested barely.
"""

from math import exp
from operator import mul

import numpy as np

from semcrawl.frontier.columns import Array

OUTCOMES = 3  # a find is on topic; a hub links to new pages that look so; an opening links to many new pages
LEAST_SLOPE = 0.02  # keeps one surprise, where the model was sure, from throwing the weights far
LOGIT_LIMIT = 30.0  # keeps `exp` finite


def chance(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(np.minimum(-logits, LOGIT_LIMIT)))
    return chances


def chance_of(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, LOGIT_LIMIT)))


def learn(features: Array, variances: Array, logits: Array, outcomes: Array) -> tuple[Array, Array]:
    """How far some pages move each weight, and what share of its variance they leave.

    `features` is pages by weights, `variances` is weights by outcomes, and the other two are pages by outcomes.
    """
    # How far a step on one page moves the logits of the others. With it, each page still meets a model that the pages
    # before it have corrected, though the weights themselves move only once.
    coupling = (features * np.ascontiguousarray(variances.T)[:, None]) @ features.T
    shifts, certainties = [], []
    for logit, moves, wanted in zip(logits.T.tolist(), coupling.tolist(), outcomes.T.tolist(), strict=True):
        steps: list[float] = []
        for page, row in enumerate(moves):
            expected = chance_of(logit[page] + sum(map(mul, row, steps)))
            slope = max(expected * (1 - expected), LEAST_SLOPE)
            damping = 1 / (1 + slope * row[page])
            steps.append((wanted[page] - expected) * damping)
            certainties.append(slope * damping)
        shifts.append(steps)
    shift, certainty = np.array(shifts, np.float32), np.array(certainties, np.float32).reshape(len(shifts), -1)
    return variances * (shift @ features).T, 1 / (1 + variances * (certainty @ (features * features)).T)


class Slots:
    """The weights that some pages touch in a large table, such as that of all words."""

    def __init__(self, slots: Array, worth: Array | float) -> None:
        """`slots` has a row for each page. A slot that a page uses is a feature of this `worth`."""
        self.slots, self.first_use, columns = np.unique(slots.ravel(), return_index=True, return_inverse=True)
        self.features = np.zeros((len(slots), len(self.slots)), np.float32)
        self.features[np.arange(len(slots))[:, None], columns.reshape(slots.shape)] = worth
