"""The messages on the queue: msgpack maps with a version and a type. schemas/ is written from these classes."""

import time
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal, NotRequired

import msgpack
from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from syscomb.core.errors import SyscombError
from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.options import OPTION_SPECS, OPTION_TYPES, Mode
from syscomb.core.records import Status
from syscomb.core.verdicts import Severity

VERSION = 1
MAX_NAME_LENGTH = 256
REPLY_NAME = r"[A-Za-z0-9._-]{1,100}"

Message = dict[str, Any]
Reason = Literal["malformed", "version", "oversize", "expired", "profile", "stage"]

_Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
_Count = Annotated[int, Field(ge=0, lt=2**53)]
_Time = Annotated[_Count, Field(description="Milliseconds since the Unix epoch")]
_Token = Annotated[
    str, Field(max_length=MAX_NAME_LENGTH, description="Tells apart callers who use the same id; echo it")
]
_ReplyTo = Annotated[
    str, Field(pattern=f"^{REPLY_NAME}$", description="The result also goes to the topic PREFIXreplies.NAME")
]
_Texts = Annotated[dict[str, str], Field(description="The engines' texts, for a request with `with_outputs`")]
_Metadata = Annotated[dict[str, Any], Field(description="The caller's; comes back on the result")]


class BadRecordError(SyscombError):
    """A record that belongs in the dead letters. `salvage` is the map that it held, unchecked, if it held one."""

    def __init__(self, reason: Reason, cause: str, salvage: Message | None = None) -> None:
        super().__init__(cause)
        self.reason = reason
        self.salvage = salvage or {}


class NBestEntry(TypedDict):
    text: str
    score: NotRequired[FiniteFloat | None]


_NBest = Annotated[list[NBestEntry], Field(min_length=1, description="Best first")]


RequestOptions = TypedDict(  # type: ignore[misc]
    "RequestOptions",
    {
        name: Annotated[kind | None, Field(description=OPTION_SPECS[name].summary)]
        for name, kind in OPTION_TYPES.items()
    },
    total=False,
)


class JobPosition(TypedDict):
    """Where a segment, or the first of a batch, stands in its job."""

    id: _Name
    index: Annotated[_Count, Field(description=f"From 0. Its chunk is index div {CHUNK_SEGMENTS}")]
    chunk_size: Annotated[int, Field(ge=1, le=CHUNK_SEGMENTS, description="Segments in this chunk")]
    profile_hash: _Name
    adapt_length: NotRequired[bool | None]
    documents: NotRequired[Annotated[bool, Field(description="Keep this chunk's documents consistent")] | None]


class _Versioned(TypedDict):
    v: Literal[1]


class _RequestFields(_Versioned, total=False):
    token: _Token | None
    created: _Time | None
    deadline: _Time | None
    source: str | None
    profile: _Name | None
    options: RequestOptions | None
    engines: Annotated[list[_Name], Field(description="Those whose outputs are expected")] | None
    quorum: Annotated[int, Field(ge=1, description="Go ahead once this many engines have translated")] | None
    metadata: _Metadata | None
    reply_to: _ReplyTo | None
    with_outputs: Annotated[bool, Field(description="Put the engines' texts on the result")] | None


REQUEST_FIELDS = tuple(name for name in _RequestFields.__annotations__ if name != "v")


class _RequestMessage(_RequestFields):
    """Asks the engines for a translation, and tells the join what to wait for."""

    type: Literal["request"]
    id: _Name


class _OutputMessage(_RequestFields):
    """One engine's answer: text, an n-best list or an error. It should echo the request's other fields."""

    type: Literal["output"]
    id: _Name
    engine: _Name
    text: NotRequired[str | None]
    score: NotRequired[FiniteFloat | None]
    nbest: NotRequired[_NBest | None]
    error: NotRequired[str | None]


class SegmentVerdict(TypedDict):
    """What a judge said of the texts. With no errors and no best, it was asked and gave no usable answer."""

    errors: Annotated[
        dict[str, list[tuple[tuple[_Count, _Count], Severity, str]]],
        Field(description="By text: start and end in code points, severity, and note"),
    ]
    best: NotRequired[str | None]
    mix: NotRequired[str | None]
    repair: NotRequired[str | None]


class _Judged(TypedDict, total=False):
    verdict: SegmentVerdict | None
    weights: Annotated[dict[str, Annotated[float, Field(gt=0, le=1e6)]], Field(description="Trust, by engine")] | None


class _SegmentMessage(_RequestFields, _Judged):
    """All outputs for one source text."""

    type: Literal["segment"]
    id: _Name
    outputs: dict[_Name, str | _NBest]
    errors: NotRequired[Annotated[dict[_Name, str], Field(description="By engine")] | None]
    error: NotRequired[Annotated[str, Field(description="Makes this the placeholder of a failed request")] | None]
    job: NotRequired[JobPosition | None]


class BatchedSegment(_Judged):
    outputs: dict[str, str | _NBest]
    id: NotRequired[str | None]
    source: NotRequired[str | None]
    options: NotRequired[RequestOptions | None]


class _SegmentBatchMessage(_Versioned):
    """Consecutive segments of one chunk of a job."""

    type: Literal["segment_batch"]
    job: JobPosition
    segments: Annotated[list[BatchedSegment], Field(min_length=1)]


_MarkedErrors = Annotated[
    list[tuple[tuple[_Count, _Count], Severity, str]],
    Field(description="The judge's errors: start and end in code points, severity, and note"),
]


class _Findings(TypedDict, total=False):
    set_aside: Annotated[dict[str, str], Field(description="By engine, why it was not heard")]
    faults: Annotated[
        list[tuple[str, tuple[int, int], str]], Field(description="Name, start and end in code points, and detail")
    ]


class SegmentCandidates(_Findings):
    id: str | None
    index: _Count
    paths: list[tuple[str, float, int, float, bytes, list[dict[str, float]]]]
    engines: list[str]
    missing: list[str]
    agreement: list[float]
    mode: Mode
    degraded: list[str]
    source_length: int
    doubt: NotRequired[Annotated[float, Field(allow_inf_nan=False)]]
    mean_penalty: NotRequired[Annotated[float, Field(ge=0, allow_inf_nan=False)]]
    verdicts: NotRequired[Annotated[list[_MarkedErrors | None], Field(description="By path, the document's last")]]
    membership: NotRequired[
        tuple[str, str | None, str, str | None, str | None, int | None, list[str], list[str], list[str], bytes]
    ]
    source: str | None
    profile_hash: str
    error: str | None


class _CandidatesMessage(_Versioned):
    """The decoder's paths for one live segment, or for some segments of one chunk. Only workers read it."""

    type: Literal["candidates"]
    items: Annotated[list[SegmentCandidates], Field(min_length=1)]
    id: NotRequired[_Name | None]
    token: NotRequired[_Token | None]
    created: NotRequired[_Time | None]
    profile: NotRequired[_Name | None]
    metadata: NotRequired[_Metadata | None]
    reply_to: NotRequired[_ReplyTo | None]
    outputs: NotRequired[_Texts]
    job: NotRequired[JobPosition | None]


class _ResultFields(_Findings):
    id: str | None
    text: str
    status: Status
    confidence: float
    risk: NotRequired[Annotated[float, Field(ge=0, le=1, description="The chance of a major error")]]
    verdict: NotRequired[_MarkedErrors]
    engines: list[str]
    missing: list[str]
    mode: Mode
    degraded: list[str]
    length_offset: float
    profile_hash: str
    error: str | None


class _ResultMessage(_Versioned, _ResultFields):
    """The answer to a live request."""

    type: Literal["result"]
    words: Annotated[
        list[tuple[int, int, float, int]],
        Field(description="Start and end in code points, confidence, and bit i set if engines[i] wrote the word"),
    ]
    token: NotRequired[_Token | None]
    metadata: NotRequired[_Metadata | None]
    outputs: NotRequired[_Texts]


class BatchedResult(_ResultFields):
    index: _Count
    packed_words: Annotated[
        bytes, Field(description="As a result's words, little-endian: uint32, uint32, float32, 4 spare bytes, uint64")
    ]


class _ResultBatchMessage(_Versioned):
    """Results for some segments of one chunk of a job."""

    type: Literal["result_batch"]
    job: JobPosition
    results: Annotated[list[BatchedResult], Field(min_length=1)]


class _JobEventMessage(_Versioned):
    """A step in a job's life, kept beside its results so that it can be resumed and collected."""

    type: Literal["job_event"]
    id: _Name
    event: Literal["opened", "resumed", "chunk_sent", "chunk_lost", "sealed"]
    count: Annotated[_Count, Field(description="The chunk's number; when sealed, the job's number of segments")]
    detail: Annotated[str, Field(description="The digest of a chunk that was sent, or why one was lost")]


class _DeadLetterMessage(_Versioned):
    """A record that could not be handled."""

    type: Literal["dead_letter"]
    reason: Reason
    cause: str
    topic: str
    partition: _Count
    offset: _Count
    key: bytes | None
    value: bytes
    truncated: Annotated[bool, Field(description="Only the start of the key or of the value is kept")]


MESSAGE_TYPES: dict[str, Any] = {
    "request": _RequestMessage,
    "output": _OutputMessage,
    "segment": _SegmentMessage,
    "segment_batch": _SegmentBatchMessage,
    "candidates": _CandidatesMessage,
    "result": _ResultMessage,
    "result_batch": _ResultBatchMessage,
    "job_event": _JobEventMessage,
    "dead_letter": _DeadLetterMessage,
}


@cache
def _adapter(kind: str) -> TypeAdapter[Message]:
    return TypeAdapter(MESSAGE_TYPES[kind])


@cache
def _validator(kind: str) -> Callable[[Message], Message]:
    return _adapter(kind).validator.validate_python


def json_schema(kind: str) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_adapter(kind).json_schema(), "title": kind}


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def encode(kind: str, fields: Message) -> bytes:
    return msgpack.packb({"v": VERSION, "type": kind, **fields})


def _unpack(value: bytes) -> Message:
    for strict in True, False:
        try:
            message = msgpack.unpackb(value, strict_map_key=strict)
        except (ValueError, TypeError):
            continue
        if isinstance(message, dict) and strict:
            return message
        if isinstance(message, dict):  # read far enough for its caller to be told
            raise BadRecordError("malformed", "the record holds a map with a key that is not a string", message)
    raise BadRecordError("malformed", "the record is not one msgpack map with UTF-8 strings")


def decode(value: bytes | None, *kinds: str) -> Message:
    """Check a record against the schema of one of `kinds`, and drop the fields that are unknown."""
    message = _unpack(value or b"")
    if message.get("v") != VERSION:
        raise BadRecordError("version", f"'v' must be {VERSION}, the only version that this release reads", message)
    if message.get("type") not in kinds:
        raise BadRecordError("malformed", f"'type' must be {' or '.join(kinds)} on this topic", message)
    try:
        message = _validator(message["type"])(message)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:MAX_NAME_LENGTH]
        raise BadRecordError("malformed", f"{message['type']}.{place}: {first['msg']}", message) from None
    if message["type"] == "output" and [*map(message.get, ("text", "nbest", "error"))].count(None) != 2:
        raise BadRecordError("malformed", "an output needs exactly one of text, nbest and error", message)
    return message
