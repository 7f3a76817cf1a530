"""`syscomb translate` between its input and its output: segments with a source go in, and results come out."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from syscomb.cli.console import progress_bar
from syscomb.cli.usage import check_usage, print_usage
from syscomb.core.errors import SyscombError
from syscomb.core.profile import Profile
from syscomb.core.records import Result, Segment
from syscomb.pipeline.engine_client import EngineClient
from syscomb.pipeline.state import EngineOutputs

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker

Report = Callable[[str, float, float | None], None]
Combine = Callable[[Iterator[Segment]], Iterator[Result]]

_PROGRESS_SECONDS = 0.2


@contextmanager
def combining_as_job(
    profile: Profile, broker: "Broker", adapt_length: bool | None, timeout: float
) -> Iterator[Combine]:
    from syscomb.kafka.client.jobs import Job

    def combine(segments: Iterator[Segment]) -> Iterator[Result]:
        job.send(segments, profile.hash, profile.adapts(adapt_length), lambda *progress: None)
        yield from job.results(timeout, False, lambda *progress: None)

    with Job(broker) as job:
        yield combine


class TranslationRun:
    """Leaving it prints each engine's figures, and fails if a segment got no translation, or an engine gave none."""

    def __init__(self, client: EngineClient) -> None:
        self._client = client
        self._translated = self._unanswered = 0
        self._first_unanswered: str | None = None

    def ask(self, segments: Iterable[Segment], total: int | None = None) -> Iterator[Segment]:
        """The same segments, with the engines' outputs."""
        with progress_bar() as report:
            yield from self._outputs(self._client.ask_all(segments), report, total)

    def __enter__(self) -> "TranslationRun":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        print_usage(self._client.usage)
        if self._unanswered and not kind:
            raise SyscombError(
                f"{self._unanswered} segment(s), first {self._first_unanswered}, were left empty, since no engine "
                "translated them; mend the causes above and run it again, which asks only for what is lacking"
            )
        if not kind:
            check_usage(self._client.usage)

    def _outputs(self, answers: Iterator[EngineOutputs], report: Report, total: int | None) -> Iterator[Segment]:
        done = threading.Event()

        def show_progress() -> None:
            while not done.wait(_PROGRESS_SECONDS):
                report("Translating", self._client.answered, total)

        threading.Thread(target=show_progress, daemon=True).start()
        try:
            for each in answers:
                segment = each.segment
                if each.outcome == "unanswered":
                    self._unanswered += 1
                    self._first_unanswered = self._first_unanswered or segment.id
                else:
                    self._translated += bool((segment.source or "").strip())
                yield segment
        finally:
            done.set()
        if self._unanswered and not self._translated:  # raised now, it leaves any earlier output file alone
            raise SyscombError("no engine translated anything; mend the causes above")
