"""Records for a stage to handle, and a look at what it sends, without a broker."""

import msgpack

from syscomb.kafka.transport import topics
from syscomb.kafka.transport.stage import KafkaRecord

_NAMES = [name for constant, name in vars(topics).items() if constant.isupper() and isinstance(name, str)]
TOPICS = {name: topics.Topic(name, 1, 2**20) for name in _NAMES}


class Log:
    """One partition."""

    def __init__(self, topic, now=1_700_000_000_000):
        self.records = []
        self.next_offset = 0
        self._topic, self._now = topic, now

    def add_bytes(self, key, value, headers=(), at=None):
        self._now = at or self._now
        self.records.append(KafkaRecord(self._topic, 0, self.next_offset, self._now, key, value, headers))
        self.next_offset += 1
        return self.records[-1]

    def add(self, kind, id, at=None, key=None, **fields):
        return self.add_bytes((key or id).encode(), msgpack.packb({"v": 1, "type": kind, "id": id, **fields}), at=at)

    def add_sent(self, outbox):
        """Append what an earlier stage sent to this topic."""
        return [self.add_bytes(*sent[2:]) for sent in outbox.records if sent.topic == self._topic]


def sent(outbox, topic):
    return [msgpack.unpackb(record.value) for record in outbox.records if record.topic == topic]
