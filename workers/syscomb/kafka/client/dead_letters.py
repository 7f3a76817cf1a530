"""Reading the dead letters, and putting their records back."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.broker import CONNECT_SECONDS, Broker
from syscomb.kafka.transport.outbox import Outbox, Sender
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.transport.stage import KafkaRecord
from syscomb.kafka.wire.messages import BadRecordError, Message, decode

_ORIGINS = (
    topics.REQUESTS,
    topics.INBOX,
    topics.SEGMENTS,
    topics.CANDIDATES,
    topics.JOB_SEGMENTS,
    topics.JOB_CANDIDATES,
)


class DeadLetter(NamedTuple):
    record: KafkaRecord
    message: Message

    @property
    def name(self) -> str:
        return f"{self.record.partition}:{self.record.offset}"


def read_dead_letters(broker: Broker) -> Iterator[DeadLetter]:
    with broker.explaining_errors():
        topic = topics.describe_topics(broker, [topics.DEAD_LETTERS])[topics.DEAD_LETTERS]
        with closing(Reader(broker, topic)) as reader:
            for record in reader.read_to_end():
                with suppress(BadRecordError):
                    yield DeadLetter(record, decode(record.value, "dead_letter"))


def replay(broker: Broker, letters: Iterable[DeadLetter]) -> Iterator[tuple[DeadLetter, str | None]]:
    """Write each original record to its topic again. Yields each letter, with the reason if it was left out."""
    known: dict[str, topics.Topic] = {}
    with broker.explaining_errors(), closing(Sender(broker)) as sender:
        for letter in letters:
            message = letter.message
            origin = message["topic"].removeprefix(broker.prefix)
            if origin not in _ORIGINS or message["truncated"] or not message["value"]:
                yield letter, "it does not hold a whole record of this pipeline"
                continue
            if origin not in known:
                known |= topics.describe_topics(broker, [origin])
            outbox = Outbox(known)
            try:
                outbox.add_bytes(origin, message["key"] or b"", message["value"], letter.record.headers)
            except BadRecordError as error:
                yield letter, str(error)
                continue
            sender.send(outbox.records[0])
            if not sender.wait(CONNECT_SECONDS):
                raise SyscombError(f"Kafka did not acknowledge the replay of {letter.name}; check that it runs")
            yield letter, None
