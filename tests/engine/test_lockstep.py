import asyncio

from semcrawl.engine.lockstep import BATCH_BYTES, LARGEST_BATCH, Lockstep


def order_of_work(sizes, cancel_last=False):
    log = []

    def page(number):
        log.append("read")
        yield
        log.append("score")
        return number

    async def main():
        lockstep = Lockstep()
        tasks = [lockstep.run("http://a.cn/", size, page(number)) for number, size in enumerate(sizes)]
        if cancel_last:
            tasks.pop().cancel()
        assert await asyncio.wait_for(asyncio.gather(*tasks), 10) == list(range(len(tasks)))

    asyncio.run(main())
    return log


def test_pages_pass_each_stage_together_and_a_cancelled_one_holds_up_none():
    log = order_of_work([1] * (LARGEST_BATCH + 3), cancel_last=True)
    assert log == ["read"] * LARGEST_BATCH + ["score"] * LARGEST_BATCH + ["read"] * 2 + ["score"] * 2


def test_a_large_page_is_read_alone():
    assert order_of_work([1, 1, BATCH_BYTES + 1, 1]) == ["read"] * 2 + ["score"] * 2 + ["read", "score"] * 2
