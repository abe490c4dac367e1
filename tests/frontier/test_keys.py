import numpy as np

from semcrawl.frontier import keys
from semcrawl.frontier.keys import ABSENT, KeyIndex


def test_it_agrees_with_a_dict_across_merges_and_a_checkpoint(monkeypatch):
    monkeypatch.setattr(keys, "RECENT_LIMIT", 40)
    rng = np.random.default_rng(1)
    universe = rng.integers(0, 2**64, 1000, np.uint64)
    index, expected = KeyIndex("test"), {}
    for turn in range(100):
        asked = rng.choice(universe, 15, replace=False)
        found = index.find(asked)
        assert found.tolist() == [expected.get(key, ABSENT) for key in asked.tolist()]
        assert found.tolist() == [index.find_one(key) for key in asked.tolist()]
        new = asked[found == ABSENT]
        values = np.arange(len(expected), len(expected) + len(new))
        index.add(new[1:], values[1:])
        if len(new):
            index.add_one(int(new[0]), int(values[0]))
        expected.update(zip(new.tolist(), values.tolist(), strict=True))
        if turn == 50:
            saved, index = index.save(), KeyIndex("test")
            index.restore(saved)
