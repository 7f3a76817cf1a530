"""What flows between the stages: a Segment is decoded to Candidates, which are finished to a Result."""

import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from syscomb.core.options import NO_OPTIONS, Mode, Options
from syscomb.core.verdicts import MarkedError, Verdict

Status = Literal["ok", "degraded", "failed"]

# One token of a path: start and end in code points, confidence, flags, and a bit per engine that wrote it.
PACKED_TOKEN = struct.Struct("<IIfIQ")
PROTECTED_TOKEN = 1
DOUBLED_TOKEN = 2  # repeats the word before it, against most of the voting weight


class Hypothesis(NamedTuple):
    """One translation, with the score that its engine or a quality estimator gave it."""

    text: str
    score: float | None = None


Output = str | Sequence[Hypothesis]  # one text, or an n-best list with the best first


def first_text(output: Output) -> str:
    return output if isinstance(output, str) else output[0].text if output else ""


class Phrasing(NamedTuple):
    """What engines are sent in place of a source, such as a number for a count's placeholder, and the way back."""

    text: str
    restore: Callable[[str], str]  # from an answer to a translation of the source


@dataclass(slots=True)
class Segment:
    """All engines' outputs for one source text."""

    outputs: Mapping[str, Output]
    source: str | None = None
    id: str | None = None
    options: Options = NO_OPTIONS
    verdict: Verdict | None = None  # None where there is no judge, or nothing for it to compare
    weights: Mapping[str, float] | None = None  # trust in each engine, where the profile has none; the default is 1
    phrasing: Phrasing | None = None  # the pipeline asks for its text, and restores each answer before checking it


def texts_by_engine(segment: Segment) -> dict[str, str]:
    """Of those that gave one."""
    texts = {name: first_text(output) for name, output in segment.outputs.items()}
    return {name: text for name, text in texts.items() if text.strip()}


class Fault(NamedTuple):
    """Something wrong with a text, which a check found by comparing it with its source."""

    name: str
    span: tuple[int, int]  # start and end in the text's code points; empty where something is lacking
    detail: str


class Candidate(NamedTuple):
    """One finished way through the network."""

    text: str
    score: float
    length: int  # tokens
    confidence: float
    tokens: bytes  # PACKED_TOKEN records
    case_votes: Sequence[Mapping[str, float]] = ()  # per token, each spelling's share; only for a case model
    verdict: Sequence[MarkedError] | None = None  # the judge's errors in it; None if it was not judged


class DocumentContext(NamedTuple):
    """A segment's part in a document."""

    document: str
    source: str | None
    request: str  # a digest of the context and the terms, which segments must share to share a text
    source_lang: str | None
    target_lang: str | None
    max_length: int | None
    style: Sequence[str]  # that is asked for
    engines: Sequence[str]  # of the paths' engine bits: the candidates', and then any that were set aside
    quote_styles: Sequence[str]  # that the sound engines use
    paths: Sequence[Candidate]  # to choose from, best first; they meet the guarantees too


@dataclass(slots=True)
class Candidates:
    """The best path of each useful length, best first. All of them meet the guarantees."""

    paths: Sequence[Candidate]
    engines: Sequence[str] = ()  # those that voted, in the order of the tokens' engine bits
    missing: Sequence[str] = ()  # blank, absent or set aside as broken
    agreement: Sequence[float] = ()  # per engine in `engines`, its similarity to the best path, 0 to 1
    mode: Mode = "word"
    degraded: Sequence[str] = ()
    source_length: int = 0  # tokens; 0 without a source
    source: str | None = None  # only for a case model
    profile_hash: str = ""
    id: str | None = None
    error: str | None = None  # set on the placeholder of a failed segment, which has no paths
    set_aside: Mapping[str, str] = field(default_factory=dict)  # by engine in `missing`, the reason
    faults: Sequence[Fault] = ()  # of the best path, which is then the only one
    document_context: DocumentContext | None = None
    doubt: float = 0.0  # what scorers add to the log odds of a major error
    mean_penalty: float = 0.0  # of the texts that the judge read


class Word(NamedTuple):
    """One token of a result, where it stands in the text, and why it is there."""

    text: str
    start: int
    end: int
    confidence: float
    engines: tuple[str, ...]


@dataclass(slots=True, kw_only=True)
class Result:
    """A combined translation."""

    text: str
    id: str | None = None
    status: Status = "ok"
    confidence: float = 0.0
    engines: Sequence[str] = ()
    missing: Sequence[str] = ()
    mode: Mode = "word"
    degraded: Sequence[str] = ()
    length_offset: float = 0.0
    profile_hash: str = ""
    error: str | None = None
    metadata: Mapping[str, object] | None = None  # the caller's, on results from the queue
    outputs: Mapping[str, str] | None = None  # the engines' texts, on results from the queue that asked for them
    set_aside: Mapping[str, str] = field(default_factory=dict)  # by engine in `missing`, the reason
    faults: Sequence[Fault] = ()
    risk: float = 0.0  # the chance of a major error
    verdict: Sequence[MarkedError] | None = None  # the judge's errors that remain; None if it read nothing
    _tokens: bytes = field(default=b"", repr=False)  # PACKED_TOKEN records, unpacked only on demand

    @property
    def words(self) -> list[Word]:
        """Each token with its confidence and the engines behind it."""
        return [Word(*fields.values()) for fields in word_fields(self)]


@lru_cache(maxsize=4096)
def _authors(engines: tuple[str, ...], bits: int) -> tuple[str, ...]:
    return tuple(name for bit, name in enumerate(engines) if bits >> bit & 1)


def word_fields(result: Result) -> list[dict[str, Any]]:
    """Its words as JSON has them. Going by way of `Word` would take longer than the combination did."""
    text, engines = result.text, tuple(result.engines)
    return [
        {
            "text": text[start:end],
            "start": start,
            "end": end,
            "confidence": round(1000 * confidence) / 1000,
            "engines": _authors(engines, bits),
        }
        for start, end, confidence, _, bits in PACKED_TOKEN.iter_unpack(result._tokens)
    ]
