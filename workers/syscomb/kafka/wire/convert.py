"""Between the stages' records and the fields of messages."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import starmap
from typing import Any

import msgpack

from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.options import NO_OPTIONS, Options, as_options, options_by_name
from syscomb.core.records import Candidate, Candidates, DocumentContext, Fault, Hypothesis, Output, Result, Segment
from syscomb.core.verdicts import MarkedError, Verdict
from syscomb.kafka.wire.messages import BadRecordError, Message

_WORD = struct.Struct("<IIf4xQ")  # records.PACKED_TOKEN without its flags, which are private to the stages
_FINDINGS = "set_aside", "faults"  # optional on the wire, and left out while empty
# A stored job's digests cover these even at their defaults, and --resume compares them.
_ALWAYS_WRITTEN = "mode", "preset", "required", "forbidden", "max_length", "protect"
_DOUBTS = "doubt", "mean_penalty"  # optional too, and left out while 0
_CANDIDATES_FIELDS = [
    field.name for field in fields(Candidates) if field.name not in ("paths", "document_context", *_DOUBTS, *_FINDINGS)
]
_RESULT_FIELDS = [
    field.name
    for field in fields(Result)
    if field.name not in ("metadata", "outputs", "verdict", "_tokens", *_FINDINGS)
]


def chunk_of(job: Message) -> int:
    return job["index"] // CHUNK_SEGMENTS


def chunk_key(job: Message) -> str:
    """The key of a job's segments and candidates, which brings a whole chunk to one finish worker."""
    return f"{job['id']}/{chunk_of(job)}"


def echo_caller(message: Message) -> Message:
    """The fields for the next message of its request. A request without a token gets a result without one."""
    return {name: message[name] for name in ("token", "reply_to") if message.get(name) is not None}


def options_to_wire(given: Options | Mapping[str, Any] | None) -> Message | None:
    return _written_options(as_options(given))


# A job's segments mostly share their options, and converting those was a third of the queue's cost for it.


@lru_cache(maxsize=8)
def _written_options(options: Options) -> Message | None:
    return None if options == NO_OPTIONS else options_by_name(options, _ALWAYS_WRITTEN)


@lru_cache(maxsize=8)
def _read_options(packed: bytes) -> Options:
    return as_options(msgpack.unpackb(packed))


def _output_to_wire(output: Output) -> str | list[Message]:
    return output if isinstance(output, str) else [{"text": text, "score": score} for text, score in output] or ""


def answer_to_wire(output: Output) -> Message:
    """The field of an `output` message."""
    wire = _output_to_wire(output)
    return {"text" if isinstance(wire, str) else "nbest": wire}


def _nbest_from_wire(wire: list[Message]) -> Output:
    return [Hypothesis(entry["text"], entry.get("score")) for entry in wire]


def answer_from_wire(wire: Message) -> Output:
    """The text or the n-best list of an `output` message that is no error."""
    if wire.get("nbest"):
        return _nbest_from_wire(wire["nbest"])
    return wire["text"] if wire.get("score") is None else [Hypothesis(wire["text"], wire["score"])]


def outputs_to_wire(outputs: Mapping[str, Output]) -> Message:
    return {engine: each if type(each) is str else _output_to_wire(each) for engine, each in outputs.items()}


def judgement_to_wire(segment: Segment) -> Message:
    judged = {"verdict": segment.verdict and segment.verdict._asdict(), "weights": segment.weights}
    return {name: value for name, value in judged.items() if value}


def segment_to_wire(segment: Segment) -> Message:
    return {
        "id": segment.id,
        "source": segment.source,
        "outputs": outputs_to_wire(segment.outputs),
        "options": options_to_wire(segment.options),
        **judgement_to_wire(segment),
    }


def segment_from_wire(wire: Message) -> Segment:
    outputs = {
        engine: each if type(each) is str else _nbest_from_wire(each) for engine, each in wire["outputs"].items()
    }
    options = _read_options(msgpack.packb(wire["options"])) if wire.get("options") else NO_OPTIONS
    verdict = _verdict_from_wire(wire["verdict"]) if wire.get("verdict") else None
    return Segment(outputs, wire.get("source"), wire.get("id"), options, verdict, wire.get("weights"))


def _verdict_from_wire(wire: Message) -> Verdict:
    errors = {text: _errors_from_wire(marked) or () for text, marked in wire["errors"].items()}
    verdict = Verdict(errors, wire.get("best"), wire.get("mix"), wire.get("repair"))
    is_inside = all(start <= end <= len(text) for text, marked in errors.items() for (start, end), *_ in marked)
    if not is_inside or any(text is not None and text not in errors for text in verdict[1:]):
        raise BadRecordError("malformed", "a verdict's spans must lie in their texts, and `errors` have each text")
    return verdict


def _to_wire(record: Candidates | Result, names: list[str]) -> Message:
    wire = {name: getattr(record, name) for name in names}
    for name in _FINDINGS:
        if found := getattr(record, name):
            wire[name] = found
    return wire


def _from_wire(wire: Message, names: list[str]) -> Message:
    found = {name: wire[name] for name in names}
    if "set_aside" in wire:
        found["set_aside"] = wire["set_aside"]
    if "faults" in wire:
        found["faults"] = tuple(Fault(name, (start, end), detail) for name, (start, end), detail in wire["faults"])
    return found


def _errors_from_wire(wire: Sequence[Any] | None) -> tuple[MarkedError, ...] | None:
    return None if wire is None else tuple(MarkedError((start, end), *rest) for (start, end), *rest in wire)


def _bare(paths: Sequence[Candidate]) -> list[tuple[Any, ...]]:
    """Without their verdicts, which are a field of their own."""
    return [path[:-1] for path in paths]


def candidates_to_wire(candidates: Candidates, index: int) -> Message:
    wire = {**_to_wire(candidates, _CANDIDATES_FIELDS), "paths": _bare(candidates.paths), "index": index}
    wire |= {name: value for name in _DOUBTS if (value := getattr(candidates, name))}
    if part := candidates.document_context:
        # Its paths are many and much alike, and a finish worker's room for open chunks counts their bytes.
        wire["membership"] = (*part[:-1], zlib.compress(msgpack.packb(_bare(part.paths)), 1))
    verdicts = [path.verdict for path in (*candidates.paths, *(part.paths if part else ()))]
    if verdicts.count(None) < len(verdicts):
        wire["verdicts"] = verdicts
    return wire


def candidates_from_wire(wire: Message) -> Candidates:
    verdicts = map(_errors_from_wire, wire.get("verdicts", ()))

    def read_paths(bare: Sequence[Any]) -> list[Candidate]:
        return [Candidate._make((*path, next(verdicts, None))) for path in bare]

    doubts = {name: wire[name] for name in _DOUBTS if name in wire}
    candidates = Candidates(read_paths(wire["paths"]), **_from_wire(wire, _CANDIDATES_FIELDS), **doubts)
    if part := wire.get("membership"):
        try:
            paths = read_paths(msgpack.unpackb(zlib.decompress(part[-1])))
        except (zlib.error, ValueError, TypeError):
            raise BadRecordError("malformed", "the paths of a document's segment are damaged") from None
        candidates.document_context = DocumentContext._make([*part[:-1], paths])
    return candidates


def _result_fields(result: Result) -> Message:
    return _to_wire(result, _RESULT_FIELDS) | ({} if result.verdict is None else {"verdict": result.verdict})


def result_to_wire(result: Result) -> Message:
    return {**_result_fields(result), "words": list(_WORD.iter_unpack(result._tokens))}


def result_to_row(result: Result, index: int) -> Message:
    """In a job's batch the words stay packed, since an object for each would be most of the queue's cost."""
    return {**_result_fields(result), "packed_words": result._tokens, "index": index}


def result_from_wire(wire: Message) -> Result:
    tokens = wire["packed_words"] if "packed_words" in wire else b"".join(starmap(_WORD.pack, wire["words"]))
    wire = {"risk": 1.0} | wire  # optional in the format; a text that nothing has assessed must not pass for safe
    verdict = _errors_from_wire(wire.get("verdict"))
    callers: Message = {"metadata": wire.get("metadata"), "outputs": wire.get("outputs")}
    return Result(**_from_wire(wire, _RESULT_FIELDS), verdict=verdict, **callers, _tokens=tokens)
