"""Compares the engines' answers to segments that were asked together, and asks again where one has reordered them."""

import asyncio
from collections.abc import Mapping, Sequence

from syscomb.core.options import Options
from syscomb.core.records import first_text
from syscomb.pipeline.fan_out import EngineOutputs
from syscomb.pipeline.routing import params_for
from syscomb.remote.contract import Answer, EngineError, RequestParams
from syscomb.remote.engine_queue import MOST_PROBES, EngineQueue
from syscomb.text.misalignment import Comparison, is_answered_elsewhere


async def put_in_order(
    queues: Mapping[str, EngineQueue],
    heard: Sequence[EngineOutputs],
    told: Sequence[Options],
    seconds: float | None = None,
) -> list[EngineOutputs]:
    """`told` is what the engines were told for each segment. After `seconds`, an output in doubt counts as failed."""
    names = list(dict.fromkeys(name for each in heard for name in each.segment.outputs))
    batching = [name for name in names if queues[name].connector.batch_texts > 1]
    mended = list(heard)
    if len(heard) < 2 or not batching:
        return mended
    texts = {name: [first_text(each.segment.outputs.get(name, "")) for each in heard] for name in names}
    comparison = Comparison(None, texts)

    async def mend(name: str) -> None:
        asked = {
            index: (source, params)
            for index, (each, options) in enumerate(zip(heard, told, strict=True))
            if texts[name][index] and (source := each.segment.source)
            if (params := params_for(queues[name].connector, source, options))
        }
        moved = [index for index in comparison.moves(name) if index in asked]
        for index, answer in (await _ask_again(queues[name], asked, texts[name], moved, seconds)).items():
            mended[index] = mended[index].with_answer(name, answer)

    await asyncio.gather(*map(mend, batching))
    return mended


async def _ask_again(
    queue: EngineQueue,
    asked: Mapping[int, tuple[str, RequestParams]],
    outputs: Sequence[str],
    moved: Sequence[int],
    seconds: float | None,
) -> dict[int, Answer]:
    """By index, the answers that replace one engine's outputs."""
    answers: dict[int, Answer] = {}
    doubted = [*moved, *(index for index in asked if queue.is_doubted(*asked[index]))]
    try:
        async with asyncio.timeout(seconds):
            for index in moved[:MOST_PROBES]:
                answers[index] = alone = await queue.ask_alone(*asked[index])
                if isinstance(alone, EngineError):
                    return dict.fromkeys(doubted, alone)
                if is_answered_elsewhere(alone, index, outputs):
                    queue.distrust_order(asked.values())
                    break
            doubted = [index for index in asked if queue.is_doubted(*asked[index])]
            again = await asyncio.gather(*(queue.submit(*asked[index]) for index in doubted))
            return answers | dict(zip(doubted, again, strict=True))
    except TimeoutError:
        return dict.fromkeys(doubted, EngineError("its answers seem to be in another order"))
