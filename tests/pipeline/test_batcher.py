import asyncio

from syscomb.pipeline.batcher import Batcher


def test_waiting_requests_share_a_batch_and_one_that_fails_or_leaves_costs_no_other():
    batches = []

    def invert(numbers):
        batches.append(numbers)
        return [12 // number for number in numbers]

    async def run():
        batcher = Batcher()
        futures = [batcher.submit(invert, numbers) for numbers in ([1, 2], [5], [0], [3], [4, 6])]
        futures.pop(1).cancel()
        try:
            return await asyncio.gather(*futures, return_exceptions=True)
        finally:
            batcher.close()

    first, failed, *rest = asyncio.run(run())
    assert (first, type(failed), rest) == ([12, 6], ZeroDivisionError, [[4], [3, 2]])
    assert batches[0] == [1, 2, 0, 3, 4, 6]
