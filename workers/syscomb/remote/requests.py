"""What a service is asked: a text, and all that goes with it."""

from typing import NamedTuple

Pairs = tuple[tuple[str, str], ...]


class Hints(NamedTuple):
    """What a translator would be told about a text, beyond its terms and context."""

    key: str | None = None
    note: str | None = None
    plural_form: str | None = None
    max_length: int | None = None  # characters
    style: tuple[str, ...] = ()
    instructions: str | None = None
    rejected: str | None = None  # the engine's own last answer, if it is asked again
    faults: tuple[str, ...] = ()  # of that answer


class Caller(NamedTuple):
    """Whose text it is. Two callers' texts never share a prompt."""

    id: str = ""
    is_live: bool = False  # someone waits, so a short answer matters more than a full batch
    outlasts_outages: bool = False  # a job on the queue waits for a judge that is down


class RequestParams(NamedTuple):
    source_lang: str | None = None
    target_lang: str | None = None
    terms: Pairs = ()  # source term and target term
    context: str | None = None  # where the text is used
    is_markup: bool = False
    hints: Hints = Hints()
    # The rest is in no cache key: a new neighbour must not make an old text be paid for again.
    neighbours: tuple[str, ...] = ()
    examples: Pairs = ()  # source and people's translation
    caller: Caller = Caller()

    def identity(self) -> tuple[object, ...]:
        """For the cache. Stored keys have the first five fields, and so hints are added only where there are any."""
        hints = {name: value for name, value in self.hints._asdict().items() if value not in (None, ())}
        return (*self[:5], hints) if hints else self[:5]


class Request(NamedTuple):
    text: str
    params: RequestParams
