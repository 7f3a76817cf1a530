"""What happens to a record that cannot be handled: a dead letter, and word to whoever waits for it."""

import logging
import re
from collections.abc import Callable, Sequence
from typing import TypeVar, get_args

import msgpack

from syscomb.core.errors import LmUnavailableError, SyscombError
from syscomb.core.halving import Halving
from syscomb.core.limits import MAX_CAUSE_LENGTH
from syscomb.kafka import metrics
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.outbox import Headers, Outbox, header_bytes
from syscomb.kafka.transport.stage import KafkaRecord, Stage
from syscomb.kafka.wire.messages import MAX_NAME_LENGTH, REPLY_NAME, BadRecordError, Message, Reason

_log = logging.getLogger(__name__)
_In = TypeVar("_In")
_Out = TypeVar("_Out")

MAX_CONTEXT_BYTES = 16 * 1024  # metadata and headers together; small, so that a failed result can always carry them
_MAX_KEY_BYTES = 4 * MAX_NAME_LENGTH
_DEAD_LETTER_OVERHEAD = MAX_CONTEXT_BYTES + 8 * 1024


def _context_fits(metadata: object, headers: Headers) -> bool:
    try:
        return (len(msgpack.packb([[metadata]])) if metadata else 0) + header_bytes(headers) <= MAX_CONTEXT_BYTES
    except ValueError:  # nested too deeply to be packed inside a message
        return False


def check_context(message: Message, record: KafkaRecord) -> None:
    metadata = message.get("metadata")
    if (metadata or record.headers) and not _context_fits(metadata, record.headers):
        raise BadRecordError("oversize", f"metadata and headers are over {MAX_CONTEXT_BYTES // 1024} KiB together")


def _sound_metadata(metadata: object) -> Message | None:
    """Unless a result that carried it could not be read."""
    try:
        is_sound = isinstance(metadata, dict) and all(isinstance(key, str) for key in metadata)
        return msgpack.unpackb(msgpack.packb(metadata)) if is_sound else None
    except ValueError:
        return None


def _is_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name) <= MAX_NAME_LENGTH


def salvage_caller(record: KafkaRecord, message: Message) -> tuple[Message, Headers] | None:
    """The fields and headers with which to answer a bad record, from whatever of it can be read."""
    for request_id in filter(_is_name, (message.get("id"), (record.key or b"").decode(errors="ignore"))):
        caller = {"id": request_id, "token": message["token"] if _is_name(message.get("token")) else None}
        if isinstance(reply_to := message.get("reply_to"), str) and re.fullmatch(REPLY_NAME, reply_to):
            caller["reply_to"] = reply_to
        if _context_fits(metadata := _sound_metadata(message.get("metadata")), record.headers):
            return caller | {"metadata": metadata}, record.headers
        return caller, ()
    return None


def expect_dead_letters(stage: Stage) -> None:
    """Start the counters at zero, so that Prometheus sees the first one as an increase."""
    for reason in get_args(Reason):
        metrics.DEAD_LETTERS.labels(stage.name, stage.lane, reason)


def dead_letter(stage: Stage, record: KafkaRecord, error: BadRecordError, outbox: Outbox) -> None:
    room = max(0, outbox.topics[topics.DEAD_LETTERS].max_bytes - _DEAD_LETTER_OVERHEAD)
    value = msgpack.packb(record.message) if record.message else record.value
    key = record.key and record.key[:_MAX_KEY_BYTES]
    letter = {
        "reason": error.reason,
        "cause": str(error)[:MAX_CAUSE_LENGTH],
        "topic": record.topic,
        "partition": record.partition,
        "offset": record.offset,
        "key": key,
        "value": value[:room],
        "truncated": len(value) > room or key != record.key,
    }
    origin = f"{record.topic}:{record.partition}:{record.offset}"
    headers = record.headers if _context_fits(None, record.headers) else ()
    outbox.add(topics.DEAD_LETTERS, origin, "dead_letter", letter, headers)
    metrics.DEAD_LETTERS.labels(stage.name, stage.lane, error.reason).inc()
    # The cause stays out of the log, since it may quote the user's text.
    _log.warning("%s went to the dead letters (%s); see `syscomb dead-letters list`", origin, error.reason)


def lose_chunk(stage: Stage, chunk_key: str, cause: str, outbox: Outbox) -> None:
    """Tell a job's client that a chunk will not be finished."""
    job_id, _, chunk = chunk_key.rpartition("/")
    if 0 < len(job_id) <= MAX_NAME_LENGTH and chunk.isdecimal() and len(chunk) < 12:
        event = {"id": job_id, "event": "chunk_lost", "count": int(chunk), "detail": cause[:MAX_CAUSE_LENGTH]}
        outbox.add(topics.JOB_RESULTS, job_id, "job_event", event)
        metrics.CHUNKS_LOST.labels(stage.name).inc()


def reject_job_record(stage: Stage, record: KafkaRecord, error: BadRecordError, outbox: Outbox) -> None:
    dead_letter(stage, record, error, outbox)
    lose_chunk(stage, (record.key or b"").decode(errors="ignore"), str(error), outbox)


def isolate(function: Callable[[Sequence[_In]], Sequence[_Out]], batch: Sequence[_In]) -> list[_Out | BadRecordError]:
    """Apply a stage to a batch. If it raises, halve the batch until only the items at fault have failed."""
    outcomes: list[_Out | BadRecordError] = []
    for part in (parts := Halving(batch)):
        try:
            outcomes += function(part)
        except LmUnavailableError:
            raise
        except Exception as error:
            if not parts.split():
                cause = str(error) if isinstance(error, SyscombError) else f"{type(error).__name__}: {error}"
                outcomes += [BadRecordError("stage", cause[:MAX_CAUSE_LENGTH]) for _ in part]
    return outcomes
