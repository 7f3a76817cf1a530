"""Where a client reads its results."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from kafka.errors import KafkaError

from syscomb.core.errors import SyscombError
from syscomb.kafka.transport import replies, topics
from syscomb.kafka.transport.broker import CONNECT_SECONDS, Broker
from syscomb.kafka.transport.outbox import Outgoing, Sender
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.transport.stage import KafkaRecord
from syscomb.kafka.wire.messages import REPLY_NAME


class ResultListener:
    """Reads one topic in a thread, from now on or from the time `since`, in milliseconds."""

    def __init__(
        self,
        broker: Broker,
        topic: topics.Topic,
        on_record: Callable[[KafkaRecord], None],
        on_error: Callable[[KafkaError], None],
        since: int | None = None,
    ) -> None:
        self._on_record, self._on_error = on_record, on_error
        self._reader = Reader(broker, topic)
        self._reader.skip_to_end() if since is None else self._reader.skip_to_time(since)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="syscomb-results", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._reader.close()

    def _listen(self) -> None:
        while not self._closed.is_set():
            try:
                for record in self._reader.poll():
                    self._on_record(record)
            except KafkaError as error:
                self._on_error(error)
                self._closed.wait(1)


class ReplyTopic:
    """The one that is named, or else a temporary one. `name` is None for a client that may not create that."""

    def __init__(self, broker: Broker, name: str | None) -> None:
        if name and not re.fullmatch(REPLY_NAME, name):
            raise SyscombError("reply_to must have up to 100 letters, digits, dots, hyphens and underscores")
        self._broker, self._is_temporary = broker, not name
        self._closed = threading.Event()
        self.name: str | None = name or replies.temporary_name()
        try:
            self.topic = topics.create_reply_topic(broker, self.name)
        except topics.TopicRefusedError:
            if name:
                raise
            self.name, self.topic = None, topics.describe_topics(broker, [topics.RESULTS])[topics.RESULTS]
        if self.name and self._is_temporary:
            threading.Thread(target=self._renew, daemon=True).start()

    def close(self, is_expecting: bool) -> None:
        """While results are still to come, the topic stays, or the workers would wait for it."""
        self._closed.set()
        if self.name and self._is_temporary and not is_expecting:
            with suppress(SyscombError):
                replies.delete_topics(self._broker, [self.topic.name])

    def _renew(self) -> None:
        while not self._closed.wait(replies.RENEW_SECONDS):
            with suppress(KafkaError, SyscombError), closing(Sender(self._broker)) as sender:
                sender.send(Outgoing(self.topic.name, 0, b"", str(time.time()).encode(), ()))
                sender.wait(CONNECT_SECONDS)
