"""Sets aside the outputs of an engine whose file has lines or cues shifted or in another order."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from syscomb.core.batches import batches
from syscomb.core.records import Segment, first_text
from syscomb.text.misalignment import Comparison

_log = logging.getLogger(__name__)

_RUN_SEGMENTS, _RUN_CHARACTERS = 1000, 2_000_000  # that are compared with each other


def in_step(segments: Iterable[Segment]) -> Iterator[Segment]:
    """The same segments, with those outputs blank. A warning names each such engine at the end."""
    counts: Counter[str] = Counter()
    first: dict[str, str | None] = {}
    undecided: dict[str, None] = {}
    for run in batches(segments, _share_of_run):
        for engine, indexes in _misplaced(run).items():
            if indexes is None:
                undecided[engine] = None
                continue
            counts[engine] += len(indexes)
            first.setdefault(engine, run[min(indexes)].id)
            for index in indexes:
                outputs = {**run[index].outputs, engine: ""}
                if any(map(first_text, outputs.values())):
                    run[index] = replace(run[index], outputs=outputs)
        yield from run
    for engine, count in counts.items():
        _log.warning(
            "%s is out of step with the others, first at %s, so %d of its outputs were set aside; "
            "look there for lines or cues that were merged, shifted or reordered",
            *(engine, first[engine], count),
        )
    if undecided:
        _log.warning(
            "the files are out of step (%s), and nothing shows which is right; give --source or a third engine",
            ", ".join(undecided),
        )


def _misplaced(run: list[Segment]) -> dict[str, set[int] | None]:
    engines = dict.fromkeys(name for segment in run for name in segment.outputs)
    if len(engines) < 2:
        return {}
    sources = [segment.source or "" for segment in run]
    outputs = {name: [first_text(segment.outputs.get(name, "")).strip() for segment in run] for name in engines}
    return Comparison(sources if any(sources) else None, outputs).misplaced()


def _share_of_run(segment: Segment) -> float:
    return max(1 / _RUN_SEGMENTS, sum(map(len, segment.outputs.values())) / _RUN_CHARACTERS)
