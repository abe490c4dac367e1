"""What a revisit is likely to bring, and how likely a new link is to be on the topic.

Changes and finds are taken to arrive at steady rates. Each rate starts from a guess, which counts as PRIOR_EVENTS
events, and moves to what is observed (the mean of a gamma posterior).
"""

from collections.abc import Sequence
from math import exp
from operator import attrgetter

import numpy as np

from semcrawl.frontier.columns import Array
from semcrawl.frontier.graph import Graph, State, scent_of
from semcrawl.records import LinkRole
from semcrawl.store.watches import Watch
from semcrawl.visits import ALL_TERMS, Signals

DAY = 86_400.0
MEMORY_DAYS = 90.0  # in which an observation fades to a third: sections come to life and die
PRIOR_EVENTS = 0.5  # weak, so that one or two revisits outweigh the guess
HUB_FINDS = 0.05  # guessed finds a day, for each link to the topic that a hub has: it turns over in three weeks
ARTICLE_FINDS = 0.0005  # the same for an article, whose links seldom change
FEW_LINKS = 0.1  # added to those links, since any page may gain its first
CHANGES = 0.005  # guessed changes a day: most articles never change
UPDATE_WORTH = 0.2  # of a changed page, in new pages
LEAST_RELEVANCE = 0.02  # an off-topic page may turn to the topic
GONE_SHARE = 0.1  # of missing pages, few return
LEAST_DAYS = 0.001  # pages fetched moments ago are ordered by their rates, not by those moments
OWN_VOICE = 2.0  # a page's relevance says as much about its links as this many of them, fetched
ASIDE_SHARE = 0.1  # menus and advertisements have little to do with their page


def observe(watch: Watch, now: float, changed: bool) -> None:
    days = max(0.0, now - watch.seen_at) / DAY
    kept = exp(-days / MEMORY_DAYS)
    watch.days, watch.changes, watch.finds = (
        kept * watch.days + days,
        kept * watch.changes + changed,
        kept * watch.finds,
    )
    watch.seen_at = now


def expected_gains(watches: Sequence[Watch], graph: Graph, now: float) -> Array:
    """For each page, the new pages on the topic that wait behind it, plus the worth of an update to its own text."""
    fields = attrgetter("url_id", "tried_at", "days", "changes", "finds", "is_hub", "is_gone")
    ids, tried_at, days, changes, finds, is_hub, is_gone = np.array(list(map(fields, watches)), float).reshape(-1, 7).T
    urls = ids.astype(np.intp)
    waited = np.maximum((now - tried_at) / DAY, 0) + LEAST_DAYS
    depth = graph.depth[urls].astype(float)  # far from the seeds, lists are mostly archives
    guess = np.where((is_hub > 0) | (depth == 0), HUB_FINDS, ARTICLE_FINDS) / (1 + depth)
    guess *= _links_to_topic(graph)[urls] + graph.relevance[urls] + FEW_LINKS
    updated = -np.expm1(-_rate(changes, days, CHANGES) * waited)
    gains = _rate(finds, days, guess) * waited + UPDATE_WORTH * updated * (graph.relevance[urls] + LEAST_RELEVANCE)
    result: Array = np.where(is_gone > 0, GONE_SHARE * gains, gains)
    return result


def link_chances(graph: Graph, url: int, signals: Signals) -> Array:
    """For each link of a page that is in the graph: from its words, and from how the others in its list turned out."""
    targets = graph.children(url)
    aside = signals.role == int(LinkRole.AROUND)
    tried = np.where(graph.state[targets] == int(State.READ), 1.0, 0.5)  # an unfetched link was passed over
    on_topic = graph.relevance[targets] >= graph.threshold
    guess = signals.relevance * np.where(aside, ASIDE_SHARE, 1)
    group = signals.group
    share = (np.bincount(group, on_topic)[group] + OWN_VOICE * guess) / (np.bincount(group, tried)[group] + OWN_VOICE)
    scent = scent_of(signals.anchor[:, ALL_TERMS], signals.context[:, ALL_TERMS], 0)
    chances: Array = 1 - (1 - scent) * (1 - share)
    return chances


def _rate(events: Array, days: Array, guess: Array | float) -> Array:
    rate: Array = (events + PRIOR_EVENTS) / (days + PRIOR_EVENTS / guess)
    return rate


def _links_to_topic(graph: Graph) -> Array:
    """By URL."""
    on_topic = (graph.relevance.values >= graph.threshold)[graph.target.values]
    totals = np.concatenate([np.zeros(1, np.int32), on_topic.cumsum(dtype=np.int32)])[graph.row_end.values]
    counts: Array = np.append(np.diff(totals, prepend=0), 0)[graph.row.values]  # NOWHERE picks the 0
    return counts
