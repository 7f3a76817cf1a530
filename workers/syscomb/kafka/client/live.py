"""The Python client for live traffic."""

import asyncio
import secrets
import threading
import uuid
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, Self

from kafka.errors import KafkaError

from syscomb.core.errors import SyscombError
from syscomb.core.inputs import parse_output
from syscomb.core.options import NO_OPTIONS, Options
from syscomb.core.records import Output, Result, Segment
from syscomb.kafka.client.packing import pack_checked
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.broker import CONNECT_SECONDS, Broker
from syscomb.kafka.transport.outbox import MAX_UNACKNOWLEDGED_BYTES, Outbox, Sender
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.wire.convert import answer_to_wire, options_to_wire, result_from_wire, segment_to_wire
from syscomb.kafka.wire.messages import BadRecordError, Message, decode, now_ms

_MAX_AWAITED = 200_000  # ids whose results nobody has taken; the oldest are forgotten
_DEFAULT_TIMEOUT = 30.0  # seconds
_WRITTEN = topics.INBOX, topics.REQUESTS, topics.SEGMENTS


class _NoResultError(SyscombError, TimeoutError):
    """Callers may catch it as either."""


class _Awaited(NamedTuple):
    future: Future[Result]
    token: str | None  # None while this client has sent only outputs for the id
    content: int  # a hash of what was asked


class Client:
    """Sends requests, outputs or whole segments, and awaits their results. Threads may share one.

    `settings` are `prefix`, `security_protocol`, and the `ssl_` and `sasl_` settings of deploy/README.md.
    Each, and `bootstrap`, defaults to its SYSCOMB_ variable.
    """

    def __init__(self, bootstrap: str | None = None, **settings: str) -> None:
        self._broker = Broker.from_environment(bootstrap=bootstrap, **settings)
        self._awaited: OrderedDict[bytes, _Awaited] = OrderedDict()
        self._send_lock = threading.Lock()
        self._closed = threading.Event()
        with self._broker.explaining_errors():
            self._topics = topics.describe_topics(self._broker, [*_WRITTEN, topics.RESULTS])
            self._reader = Reader(self._broker, self._topics[topics.RESULTS])
            self._reader.skip_to_end()
            self._sender = Sender(self._broker)
        self._listener = threading.Thread(target=self._listen, name="syscomb-results", daemon=True)
        self._listener.start()

    def request(
        self,
        source: str,
        *,
        engines: Sequence[str] | None = None,
        deadline: float | None = None,
        quorum: int | None = None,
        profile: str | None = None,
        options: Options | Mapping[str, Any] = NO_OPTIONS,
        metadata: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
        id: str | None = None,
    ) -> str:
        """Ask the engines for a translation, and return the request's id. `deadline` is in seconds from now."""
        created = now_ms()
        fields = {
            "id": id or uuid.uuid4().hex,
            "created": created,
            "deadline": None if deadline is None else created + round(deadline * 1000),
            "source": source,
            "engines": engines,
            "quorum": quorum,
            "profile": profile,
            "options": options_to_wire(options),
            "metadata": metadata,
        }
        return self._send("request", fields, headers, topics.INBOX, topics.REQUESTS)

    def send_output(
        self,
        id: str,
        engine: str,
        output: Output | None = None,
        *,
        error: str | None = None,
        created: int | None = None,
        token: str | None = None,
    ) -> None:
        """Answer a request as an engine, with a text, an n-best list or an error.

        `created` is the request's, in milliseconds since the epoch. It lets the join recognise a very late output.
        `token` is the request's too, and by default that of this client's own request with the id.
        """
        answer = {} if output is None else answer_to_wire(parse_output(engine, output))
        fields = {"id": id, "token": token, "engine": engine, "error": error, "created": created, **answer}
        self._send("output", fields, None, topics.INBOX)

    def send_segment(
        self,
        segment: Segment,
        *,
        profile: str | None = None,
        metadata: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> str:
        """Combine outputs that are all at hand, and return the request's id."""
        outputs = {engine: parse_output(engine, output) for engine, output in segment.outputs.items()}
        fields = segment_to_wire(replace(segment, outputs=outputs, id=segment.id or uuid.uuid4().hex))
        fields |= {"created": now_ms(), "profile": profile, "metadata": metadata}
        return self._send("segment", fields, headers, topics.SEGMENTS)

    def result(self, id: str, timeout: float = _DEFAULT_TIMEOUT) -> Result:
        """The first result for an id that this client has sent. After a TimeoutError it may be awaited again."""
        future = self._future(id)
        try:
            return future.result(timeout)
        except TimeoutError:
            raise _late(id, timeout) from None
        finally:
            if future.done():
                self._awaited.pop(id.encode(), None)

    async def result_async(self, id: str, timeout: float = _DEFAULT_TIMEOUT) -> Result:
        """As `result`, for asyncio. The id is forgotten however the wait ends."""
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._future(id)), timeout)
        except TimeoutError:
            raise _late(id, timeout) from None
        finally:
            self._awaited.pop(id.encode(), None)

    def close(self) -> None:
        """Wait until what was sent has been acknowledged, and disconnect."""
        if self._closed.is_set():
            return
        self._closed.set()
        self._listener.join()
        self._reader.close()
        try:
            with self._send_lock, self._broker.explaining_errors():
                self._wait_for_broker(0)
        finally:
            self._sender.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _future(self, id: str) -> Future[Result]:
        if (awaited := self._awaited.get(id.encode())) is None:
            raise SyscombError(f"no result is awaited for {id}; send it from this client, and take its result once")
        return awaited.future

    def _send(self, kind: str, fields: Message, headers: Mapping[str, str] | None, *topic_names: str) -> str:
        with self._send_lock, self._broker.explaining_errors():
            key = str(fields["id"]).encode(errors="replace")
            awaited = self._expect(kind, key, fields)
            outbox = Outbox(self._topics)
            pack_checked(kind, {**fields, "token": fields.get("token") or awaited.token}, headers, topic_names, outbox)
            try:
                self._wait_for_broker(MAX_UNACKNOWLEDGED_BYTES)
            except KafkaError:  # its caller has been told, but the producer is of no more use
                self._sender.close()
                self._sender = Sender(self._broker)
            self._awaited[key] = awaited
            if len(self._awaited) > _MAX_AWAITED:
                self._awaited.popitem(last=False)
            for sending in self._sender.send_all(outbox.records):
                sending.add_errback(_fail, awaited.future)
        return fields["id"]

    def _expect(self, kind: str, key: bytes, fields: Message) -> _Awaited:
        earlier = self._awaited.get(key)
        if kind == "output":
            return earlier or _Awaited(Future(), None, 0)
        content = hash(repr([fields.get(name) for name in ("source", "outputs", "profile", "options")]))
        if earlier and earlier.token and earlier.content == content:
            return earlier  # a retry
        if earlier and earlier.token and not earlier.future.done():
            raise SyscombError(f"this client still awaits another request with the id {fields['id']}; use a new id")
        return _Awaited(earlier.future if earlier and not earlier.token else Future(), secrets.token_hex(8), content)

    def _wait_for_broker(self, leave_bytes: int) -> None:
        if not self._sender.wait(CONNECT_SECONDS, leave_bytes):
            raise _NoResultError(f"Kafka at {self._broker.bootstrap} takes no more records; check that it runs")

    def _listen(self) -> None:
        while not self._closed.is_set():
            try:
                records = self._reader.poll()
            except KafkaError as error:
                for awaited in list(self._awaited.values()):
                    _fail(awaited.future, error)
                self._closed.wait(1)
                continue
            for record in records:
                if waiting := self._awaited.get(record.key or b""):
                    # A second result, which at-least-once delivery allows, finds the future already set.
                    with suppress(InvalidStateError, BadRecordError):
                        message = decode(record.value, "result")
                        if waiting.token in (None, message.get("token")):
                            waiting.future.set_result(result_from_wire(message))


def _late(id: str, timeout: float) -> _NoResultError:
    return _NoResultError(f"no result for {id} within {timeout:g} s; check that the workers run")


def _fail(future: Future[Result], error: Exception) -> None:
    with suppress(InvalidStateError):
        future.set_exception(SyscombError(f"Kafka failed: {error}; check the broker and your ACLs"))
