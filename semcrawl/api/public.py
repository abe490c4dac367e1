"""The names that `semcrawl` exports."""

from semcrawl.api.comparing import compare, strategies
from semcrawl.api.crawling import Crawler, Progress, StopReason, Summary, crawl
from semcrawl.api.demonstration import run_demo
from semcrawl.api.editing import (
    AddAlias,
    AddConcept,
    MoveConcept,
    RemoveAlias,
    RemoveConcept,
    SetWeight,
    Unveto,
    Veto,
    merge_topic,
    preview_edits,
    save_edits,
    undo_save,
)
from semcrawl.api.exporting import export
from semcrawl.api.labelling import (
    agreement,
    draw_sample,
    next_to_label,
    plot_precision,
    precision,
    samples,
    set_label,
    settled_labels,
    undo_label,
)
from semcrawl.api.outline import outline_topic
from semcrawl.api.refining import rescore
from semcrawl.api.refreshing import refresh
from semcrawl.api.results import (
    Page,
    PageFilter,
    Status,
    best_hosts,
    concept_counts,
    fetch_log,
    harvest_curve,
    page_count,
    pages,
    site_graph,
    status,
    why,
)
from semcrawl.api.scoring import ScoredText, score_files, score_text
from semcrawl.api.searching import search, update_index
from semcrawl.api.sheets import import_labels, sample, write_disputes
from semcrawl.api.starting import find_seeds, topic_from_examples
from semcrawl.api.suggesting import suggest
from semcrawl.api.topics import Topic, load_topic, new_topic, similar_words, similarity
from semcrawl.api.versions import restore_topic, topic_history
from semcrawl.api.words import add_words, remove_words
from semcrawl.config import load_config, parse_config
from semcrawl.errors import InputError, SemcrawlError, StoreError
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.base import Parameter, Strategy
from semcrawl.settings import Config

__all__ = [
    "AddAlias",
    "AddConcept",
    "Config",
    "Crawler",
    "InputError",
    "MoveConcept",
    "Page",
    "PageFilter",
    "Parameter",
    "Progress",
    "RemoveAlias",
    "RemoveConcept",
    "ScoredText",
    "SemcrawlError",
    "SetWeight",
    "Status",
    "Step",
    "StopReason",
    "StoreError",
    "Strategy",
    "Summary",
    "Topic",
    "Unveto",
    "Veto",
    "add_words",
    "agreement",
    "best_hosts",
    "compare",
    "concept_counts",
    "crawl",
    "draw_sample",
    "export",
    "fetch_log",
    "find_seeds",
    "harvest_curve",
    "import_labels",
    "load_config",
    "load_topic",
    "merge_topic",
    "new_topic",
    "next_to_label",
    "outline_topic",
    "page_count",
    "pages",
    "parse_config",
    "plot_precision",
    "precision",
    "preview_edits",
    "refresh",
    "remove_words",
    "rescore",
    "restore_topic",
    "run_demo",
    "sample",
    "samples",
    "save_edits",
    "score_files",
    "score_text",
    "search",
    "set_label",
    "settled_labels",
    "similar_words",
    "similarity",
    "site_graph",
    "status",
    "strategies",
    "suggest",
    "topic_from_examples",
    "topic_history",
    "undo_label",
    "undo_save",
    "update_index",
    "why",
    "write_disputes",
]
