"""Asks a second time, with the protected spans hidden, where no engine kept them."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace

from syscomb.core.records import Segment, first_text
from syscomb.pipeline.engine_client import EngineClient
from syscomb.pipeline.fan_out import EngineOutputs
from syscomb.pipeline.shielding import Shield, keeps_spans, needs_shield

_WINDOW = 2000  # segments that may wait behind one that is asked again


def ask_with_shields(client: EngineClient, segments: Iterable[Segment]) -> Iterator[EngineOutputs]:
    """As `EngineClient.ask_all`."""
    waiting: deque[tuple[EngineOutputs, tuple[Shield, Future[list[EngineOutputs]]] | None]] = deque()
    for heard in client.ask_all(segments):
        segment, again = heard.segment, None
        source, patterns = segment.source or "", segment.options.protect
        if needs_shield(source, map(first_text, segment.outputs.values()), patterns):
            shield = Shield(source, patterns)
            again = shield, client.ask([replace(segment, source=shield.text, outputs={})])
        waiting.append((heard, again))
        while waiting and (len(waiting) > _WINDOW or not waiting[0][1] or waiting[0][1][1].done()):
            yield _mended(*waiting.popleft())
    while waiting:
        yield _mended(*waiting.popleft())


def _mended(heard: EngineOutputs, again: tuple[Shield, Future[list[EngineOutputs]]] | None) -> EngineOutputs:
    if not again:
        return heard
    segment, (shield, asked) = heard.segment, again
    texts = {name: shield.restore(first_text(each)) for name, each in asked.result()[0].segment.outputs.items()}
    sound = {
        name: text for name, text in texts.items() if keeps_spans(segment.source or "", text, segment.options.protect)
    }
    return heard._replace(segment=replace(segment, outputs={**segment.outputs, **sound}))
