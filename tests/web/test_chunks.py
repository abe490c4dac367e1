import itertools
import random

from semcrawl.web.chunks import LONGEST_LINE, Chunks


def fed(chunks, data, draw):
    cuts = [0, *sorted(draw.choices(range(len(data) + 1), k=draw.randrange(20))), len(data)]
    return b"".join(chunks.feed(data[start:end]) for start, end in itertools.pairwise(cuts))


def test_any_line_ends_and_any_cuts_give_the_content_and_an_early_end_shows():
    draw = random.Random(0)
    for _ in range(500):
        pieces = [bytes(draw.choices(b"0a;\r\n", k=draw.randint(1, 20))) for _ in range(draw.randrange(4))]
        content, ends = b"".join(pieces), [b"\n", b"\r\n"]
        sized = [b"%X%b" % (len(piece), draw.choice([b"", b" ", b";a=b"])) for piece in pieces]
        lines = [*itertools.chain(*zip(sized, pieces, strict=True)), b"0"]
        data = b"".join(line + draw.choice(ends) for line in lines)
        whole, part = Chunks(), Chunks()
        assert (fed(whole, data, draw), whole.ended, whole.broken) == (content, True, False)
        assert content.startswith(fed(part, data[: draw.randrange(len(data))], draw))
        assert not part.ended and not part.broken


def test_a_chunk_longer_than_its_size_is_not_taken_for_the_end():
    chunks = Chunks()
    assert (chunks.feed(b"3\r\n2020\r\n0\r\n\r\n"), chunks.ended, chunks.broken) == (b"202", False, True)


def test_an_endless_size_line_is_not_hoarded():
    chunks = Chunks()
    assert (chunks.feed(b"2\r\nab\r\n1;" + b"x" * LONGEST_LINE), chunks.broken) == (b"ab", True)
