"""Reply topics: one for each client, so that it reads its own results and nobody else's."""

import logging
import re
import secrets
import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from typing import Any

from kafka.errors import KafkaError, TopicAuthorizationFailedError, UnknownTopicOrPartitionError

from kafka import TopicPartition
from syscomb.kafka.transport.broker import CONNECT_SECONDS, Broker
from syscomb.kafka.transport.internals import forget_deleted_topics
from syscomb.kafka.transport.outbox import Outgoing, Sender
from syscomb.kafka.transport.topics import REPLIES

_log = logging.getLogger(__name__)

RENEW_SECONDS = 3600  # a client writes to its temporary topic so often, to show that it is still there

_TEMPORARY = re.compile(re.escape(REPLIES) + r"tmp-(\d+)-[0-9a-f]+")
_ABANDONED_SECONDS = 86_400
_DELIVERY_MS = 4000  # a topic that was deleted just now holds commits up for so long
_TRUST_SECONDS = 2.0  # for which a look at a topic holds
_REMEMBERED = 10_000  # topics
_UNUSABLE = UnknownTopicOrPartitionError.errno, TopicAuthorizationFailedError.errno


def temporary_name() -> str:
    return f"tmp-{int(time.time())}-{secrets.token_hex(6)}"


def delete_topics(broker: Broker, names: Sequence[str]) -> None:
    """Whoever may not delete them leaves them."""
    with suppress(KafkaError), closing(broker.admin()) as admin:
        admin.delete_topics(list(names), CONNECT_SECONDS * 1000)


def delete_abandoned(broker: Broker) -> list[str]:
    """The temporary topics of clients that were killed. Nothing has been written to them for a day."""
    with broker.explaining_errors(), closing(broker.admin()) as admin, closing(broker.consumer()) as consumer:
        since = time.time() - _ABANDONED_SECONDS
        own = (name for name in admin.list_topics() if name.startswith(broker.prefix))
        old = [
            name for name in own if (match := _TEMPORARY.fullmatch(name, len(broker.prefix))) and int(match[1]) < since
        ]
        newer = consumer.offsets_for_times({TopicPartition(name, 0): int(1000 * since) for name in old}) if old else {}
    if abandoned := [key.topic for key, found in newer.items() if not found]:
        delete_topics(broker, abandoned)
    return abandoned


class ReplySender(Sender):
    """Has a producer of its own, since a topic that is gone or forbidden must not fail other clients' results."""

    def __init__(self, broker: Broker) -> None:
        timeouts = {"request_timeout_ms": _DELIVERY_MS - 1000, "delivery_timeout_ms": _DELIVERY_MS}
        super().__init__(broker, enable_idempotence=False, acks="all", **timeouts)
        forget_deleted_topics(self.producer)
        self._admin = broker.admin()
        self._seen: dict[str, tuple[bool, float]] = {}  # by topic, whether it was there, and when

    def send_all(self, records: Sequence[Outgoing]) -> list[Any]:
        self._look_up(record.topic for record in records)
        return super().send_all([record for record in records if self._seen[record.topic][0]])

    def close(self) -> None:
        super().close()
        self._admin.close()

    def _refused(self, topic: str, error: Exception) -> None:
        self._seen.pop(topic, None)
        self._look_up([topic])
        if self._seen[topic][0] and getattr(error, "retriable", True):
            raise error
        _log.warning("a reply could not be written to %s (%s); check the ACLs", topic, type(error).__name__)

    def _look_up(self, names: Iterable[str]) -> None:
        """A send to a topic that does not exist would wait for it. One that was missing may have been made since."""
        now = time.monotonic()
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        known = {name: self._seen.get(name, (False, 0.0)) for name in names}
        if stale := [name for name, (exists, when) in known.items() if not exists or now - when > _TRUST_SECONDS]:
            for topic in self._admin.describe_topics(stale):
                self._seen[topic["name"]] = topic["error_code"] not in _UNUSABLE, now
