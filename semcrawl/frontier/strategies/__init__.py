"""The strategies, by name. Each is imported only when it is chosen."""

from collections.abc import Mapping
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

from semcrawl.errors import InputError, did_you_mean
from semcrawl.frontier.strategies.base import Strategy

ENTRY_POINT_GROUP = "semcrawl.strategies"
BUILT_IN = {
    "adaptive": "adaptive:Adaptive",
    "semantic-pagerank": "pageranks:SemanticPageRank",
    "content-pagerank": "pageranks:ContentPageRank",
    "pagerank": "pageranks:PlainPageRank",
    "bfs": "orders:BreadthFirst",
    "dfs": "orders:DepthFirst",
    "backlink": "orders:Backlink",
    "hits": "hits:Hits",
    "best-first": "best_first:BestFirst",
    "fish": "fish:Fish",
    "shark": "fish:Shark",
    "anchor": "anchor:Anchor",
    "link-value": "link_value:LinkValue",
    "bayes": "classifiers:Bayes",
    "svm": "classifiers:Svm",
    "apprentice": "apprentice:Apprentice",
    "q-learning": "q_learning:QLearning",
    "context-graph": "context_graph:ContextGraph",
    "infospiders": "infospiders:InfoSpiders",
    "neighbourhood": "neighbourhood:Neighbourhood",
    "ant-colony": "ant_colony:AntColony",
}


def strategy_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=ENTRY_POINT_GROUP).names)]))


def find_strategy(name: str, parameters: Mapping[str, Any]) -> type[Strategy]:
    """The strategy of that name, once it is known to take those parameters."""
    found: Any
    if name in BUILT_IN:
        module, _, attribute = BUILT_IN[name].partition(":")
        found = getattr(import_module(f"{__name__}.{module}"), attribute)
    elif name in (plugins := entry_points(group=ENTRY_POINT_GROUP)).names:
        try:
            found = plugins[name].load()
        except Exception as error:
            raise InputError(f"The plug-in {name} cannot be loaded ({error!r}). Mend or uninstall it.") from error
    else:
        names = strategy_names()
        raise InputError(f"No strategy is named {name}.{did_you_mean(name, names)} There are: {', '.join(names)}.")
    if not (isinstance(found, type) and issubclass(found, Strategy)):
        raise InputError(f"The plug-in {name} is no subclass of semcrawl.Strategy. Mend or uninstall it.")
    for key, value in parameters.items():
        if key not in found.defaults:
            known = ", ".join(found.defaults) or "none"
            raise InputError(f"[crawl.parameters]: the strategy {name} has no parameter {key}. It has: {known}.")
        getattr(found, key).read(value)
    return found
