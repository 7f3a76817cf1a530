"""What a client checks before it sends, so that a mistake shows at once and not among the dead letters."""

from collections.abc import Mapping, Sequence

from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.wire.convert import answer_from_wire, outputs_to_wire, segment_from_wire
from syscomb.kafka.wire.messages import BadRecordError, Message, decode, encode


def why_it_does_not_fit(wire: Message, error: BadRecordError) -> BadRecordError:
    """A larger topic would be no help to a text that is past the limit of a segment."""
    has_answer = wire.get("text") is not None or wire.get("nbest")
    outputs = outputs_to_wire({"": answer_from_wire(wire)}) if has_answer else wire.get("outputs", {})
    try:
        check_size(segment_from_wire({"source": wire.get("source"), "outputs": outputs}))
    except SyscombError as too_large:
        return BadRecordError("oversize", str(too_large))
    return error


def pack_checked(
    kind: str, fields: Message, headers: Mapping[str, str] | None, topic_names: Sequence[str], outbox: Outbox
) -> None:
    try:
        value = encode(kind, {name: value for name, value in fields.items() if value is not None})
    except (TypeError, ValueError, OverflowError) as error:
        raise SyscombError(f"the {kind} cannot be written as msgpack ({type(error).__name__}: {error})") from None
    message = decode(value, kind)
    pairs = [(name, text.encode()) for name, text in (headers or {}).items()]
    try:
        for topic in topic_names:
            outbox.add_bytes(topic, message["id"].encode(), value, pairs)
    except BadRecordError as error:
        raise why_it_does_not_fit(message, error) from None
