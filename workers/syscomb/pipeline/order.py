"""Compares the engines' answers to segments that were asked together, and asks again where one has reordered them."""

import asyncio
from collections.abc import Mapping, Sequence

from syscomb.core.records import first_text
from syscomb.pipeline.state import EngineOutputs
from syscomb.remote.contract import Answer
from syscomb.remote.engine_queue import MOST_PROBES, EngineQueue
from syscomb.remote.errors import EngineError
from syscomb.remote.requests import Request
from syscomb.text.misalignment import Comparison, is_answered_elsewhere


async def put_in_order(
    queues: Mapping[str, EngineQueue],
    answers: Sequence[EngineOutputs],
    requests: Sequence[Mapping[str, Request]],
    seconds: float | None = None,
) -> None:
    """`requests` has each segment's, by engine. After `seconds`, an output in doubt counts as failed."""
    first = {name: request for each in requests for name, request in each.items()}
    batching = [name for name, request in first.items() if queues[name].connector.batch_size(request.params) > 1]
    if len(answers) < 2 or not batching:
        return
    texts = {name: [first_text(each.segment.outputs.get(name, "")) for each in answers] for name in first}
    comparison = Comparison(None, texts)

    async def mend(name: str) -> None:
        asked = {index: each[name] for index, each in enumerate(requests) if texts[name][index] and each[name].text}
        moved = [index for index in comparison.moves(name) if index in asked]
        for index, answer in (await _ask_again(queues[name], asked, texts[name], moved, seconds)).items():
            answers[index].take(name, answer)

    await asyncio.gather(*map(mend, batching))


async def _ask_again(
    queue: EngineQueue,
    asked: Mapping[int, Request],
    outputs: Sequence[str],
    moved: Sequence[int],
    seconds: float | None,
) -> dict[int, Answer]:
    """By index, the answers that replace one engine's outputs."""
    answers: dict[int, Answer] = {}
    doubted = [*moved, *(index for index in asked if queue.is_doubted(asked[index]))]
    try:
        async with asyncio.timeout(seconds):
            for index in moved[:MOST_PROBES]:
                answers[index] = alone = await queue.ask_alone(asked[index])
                if isinstance(alone, EngineError):
                    return dict.fromkeys(doubted, alone)
                if is_answered_elsewhere(alone, index, outputs):
                    queue.distrust_order(asked.values())
                    break
            doubted = [index for index in asked if queue.is_doubted(asked[index])]
            again = await asyncio.gather(*(queue.submit(asked[index]) for index in doubted))
            return answers | dict(zip(doubted, again, strict=True))
    except TimeoutError:
        return dict.fromkeys(doubted, EngineError("its answers seem to be in another order"))
