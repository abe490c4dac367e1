"""Makes a stopped crawl of the generated web many times larger, in seconds, by repeating it.

Each copy has URLs of its own on the same hosts. Bodies, texts and scores are not repeated: a running crawl only
appends to them.
"""

import json
from pathlib import Path

import numpy as np

from semcrawl.api.arguments import opened
from semcrawl.engine.checkpoint import CHECKPOINT_NAME
from semcrawl.store.database import transaction


def inflate(folder: Path, times: int) -> None:
    with np.load(folder / CHECKPOINT_NAME) as stored:
        arrays = dict(stored)
    urls, rows, links = (len(arrays[name]) for name in ("urls.state", "rows.end", "links.target"))
    steps = {"urls.parent": urls, "urls.row": rows, "rows.source": urls, "rows.end": links, "links.target": urls}
    for name, array in arrays.items():
        if name.startswith(("urls.", "rows.", "links.")):
            shifted = (np.where(array < 0, array, array + copy * steps[name]) for copy in range(times))
            arrays[name] = np.concatenate(list(shifted) if name in steps else [array] * times)
    for index in ("url_keys", "copies"):
        keys, values = arrays[f"{index}.keys"], np.tile(arrays[f"{index}.values"], times)
        keys = np.append(keys, np.random.default_rng(0).integers(0, 2**64, len(values) - len(keys), np.uint64))
        order = keys.argsort()
        arrays[f"{index}.keys"], arrays[f"{index}.values"] = keys[order], values[order]
    made_for, fetches, fetched_at = json.loads(arrays["header"].item())
    arrays["header"] = np.array(json.dumps([made_for, fetches * times, fetched_at]))
    np.savez(folder / CHECKPOINT_NAME, **arrays)
    _repeat_rows(folder, times, urls, fetches)


def _repeat_rows(folder: Path, times: int, urls: int, fetches: int) -> None:
    url_id, fetch_id = f"url_id + :copy * {urls}", f"fetch_id + :copy * {fetches}"
    renamed = "replace(url, '.html', printf('%03d.html', 8 * :copy))"
    tables = {
        "urls": (f"id < {urls}", {"id": f"id + :copy * {urls}", "url": renamed}),
        "fetches": (f"id <= {fetches}", {"id": f"id + :copy * {fetches}", "url_id": url_id}),
        "pages": (f"url_id < {urls}", {"url_id": url_id, "fetch_id": fetch_id}),
        "documents": (f"fetch_id <= {fetches}", {"fetch_id": fetch_id}),
        "links": (f"fetch_id <= {fetches}", {"fetch_id": fetch_id, "packed": "x''"}),
    }
    with opened(folder) as database:
        for table, (original, changes) in tables.items():
            names = [name for _, name, *_ in database.execute(f"PRAGMA table_info({table})")]
            columns = ", ".join(changes.get(name, name) for name in names)
            with transaction(database):
                repeat = f"INSERT INTO {table} SELECT {columns} FROM {table} WHERE {original}"
                database.executemany(repeat, [{"copy": copy} for copy in range(1, times)])
