"""Asks a second time, with the protected spans hidden, where no engine kept them."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace

from syscomb.connectors.asker import Asker
from syscomb.connectors.panel import Heard
from syscomb.pipeline.shielding import Shield, keeps_spans, needs_shield
from syscomb.records import Segment, first_text

_WINDOW = 2000  # segments that may wait behind one that is asked again


def ask_with_shields(asker: Asker, segments: Iterable[Segment]) -> Iterator[Heard]:
    """As `Asker.ask_all`."""
    waiting: deque[tuple[Heard, tuple[Shield, Future[list[Heard]]] | None]] = deque()
    for heard in asker.ask_all(segments):
        segment, again = heard.segment, None
        source, patterns = segment.source or "", segment.options.protect
        if needs_shield(source, map(first_text, segment.outputs.values()), patterns):
            shield = Shield(source, patterns)
            again = shield, asker.ask([replace(segment, source=shield.text, outputs={})])
        waiting.append((heard, again))
        while waiting and (len(waiting) > _WINDOW or not waiting[0][1] or waiting[0][1][1].done()):
            yield _mended(*waiting.popleft())
    while waiting:
        yield _mended(*waiting.popleft())


def _mended(heard: Heard, again: tuple[Shield, Future[list[Heard]]] | None) -> Heard:
    if not again:
        return heard
    segment, (shield, asked) = heard.segment, again
    texts = {name: shield.restore(first_text(each)) for name, each in asked.result()[0].segment.outputs.items()}
    sound = {
        name: text for name, text in texts.items() if keeps_spans(segment.source or "", text, segment.options.protect)
    }
    return heard._replace(segment=replace(segment, outputs={**segment.outputs, **sound}))
