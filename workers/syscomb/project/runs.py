"""The engines, the judge and the combiner for work on files, with a count of what got no translation."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from syscomb.connectors.engines_file import EnginesFile
from syscomb.core.errors import SyscombError
from syscomb.core.profile import Profile
from syscomb.core.records import Result, Segment
from syscomb.pipeline.engine_client import EngineClient
from syscomb.pipeline.translator import LateCombiner
from syscomb.remote.usage import check_usage

Progress = Callable[[str, float, float | None], None]  # a step's name, what is done, and the total if it is known

_PROGRESS_SECONDS = 0.2


class TranslationRun:
    """`settings` are those of `Combiner`. Set `combine` to have the results made elsewhere."""

    def __init__(
        self,
        engines: EnginesFile,
        profile: Profile,
        cache: Path | None,
        budget: float | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> None:
        self._combiner, self.progress = LateCombiner(profile, **settings), progress
        self.client = EngineClient(engines, profile, cache, budget, self._combination if settings else None)
        self.combine: Callable[[Iterator[Segment]], Iterable[Result]] = self._combiner.combine_all
        self.translated = self.over_budget = 0
        self.unanswered: list[str] = []  # ids

    def ask(self, segments: Iterable[Segment], total: int | None = None) -> Iterator[Segment]:
        """The same segments, with the engines' outputs."""
        done, before = threading.Event(), self.client.answered

        def show_progress(progress: Progress) -> None:
            while not done.wait(_PROGRESS_SECONDS):
                progress("Translating", self.client.answered - before, total)

        if self.progress:
            threading.Thread(target=show_progress, args=[self.progress], daemon=True).start()
        try:
            for each in self.client.ask_all(segments):
                if each.is_over_budget:  # a text from half its engines must not pass for finished
                    each.segment = replace(each.segment, outputs=dict.fromkeys(each.segment.outputs, ""), verdict=None)
                    self.over_budget += 1
                elif each.outcome == "unanswered":
                    self.unanswered.append(str(each.segment.id))
                else:
                    self.translated += bool((each.segment.source or "").strip())
                yield each.segment
        finally:
            done.set()
        if self.unanswered and not self.translated:  # raised now, it leaves any earlier output file alone
            raise SyscombError("no engine translated anything; mend the causes above")

    def check(self) -> None:
        """After the files are written: fails if a segment got no translation, or an engine gave none."""
        if self.unanswered:
            raise SyscombError(
                f"{len(self.unanswered)} segment(s), first {self.unanswered[0]}, were left empty, since no engine "
                "translated them; mend the causes above and run it again, which asks only for what is lacking"
            )
        check_usage(self.client.usage)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()
        self._combiner.close()

    def _combination(self) -> Any:
        return self._combiner.get().combination
