"""The Python client for live traffic."""

import asyncio
import os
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
from syscomb.kafka.client.results import ReplyTopic, ResultListener
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.broker import CONNECT_SECONDS, Broker
from syscomb.kafka.transport.outbox import MAX_UNACKNOWLEDGED_BYTES, Outbox, Sender
from syscomb.kafka.transport.stage import KafkaRecord
from syscomb.kafka.wire.convert import answer_to_wire, options_to_wire, result_from_wire, segment_to_wire
from syscomb.kafka.wire.messages import BadRecordError, Message, decode, now_ms

_MAX_AWAITED = 200_000  # ids whose results nobody has taken; the oldest are forgotten
_DEFAULT_TIMEOUT = 30.0  # seconds
_CLOCK_SKEW_MS = 1000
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
    Each, and `bootstrap` and `reply_to`, defaults to its SYSCOMB_ variable. Results come in the topic
    `replies.NAME` that `reply_to` names, or else in a temporary one, or in `results` if that may not be created.
    """

    def __init__(self, bootstrap: str | None = None, *, reply_to: str | None = None, **settings: str) -> None:
        self._broker = Broker.from_environment(bootstrap=bootstrap, **settings)
        self._awaited: OrderedDict[bytes, _Awaited] = OrderedDict()
        self._send_lock = threading.Lock()
        self._is_closed = False
        self.bytes_read = 0  # of results
        self._first_output: int | None = None  # when it first answered somebody else's request
        with self._broker.explaining_errors():
            self._topics = topics.describe_topics(self._broker, _WRITTEN)
            self._replies = ReplyTopic(self._broker, reply_to or os.environ.get("SYSCOMB_REPLY_TO"))
            self._listeners = [ResultListener(self._broker, self._replies.topic, self._take, self._fail_all)]
            self._sender = Sender(self._broker)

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
        at_hand: Mapping[str, str] | None = None,
        with_outputs: bool = False,
    ) -> str:
        """Ask the engines for a translation, and return the request's id. `deadline` is in seconds from now.

        `at_hand` has the texts of further engines, which are not asked. `with_outputs` fills the result's `outputs`.
        """
        if at_hand and not engines:
            raise SyscombError("with texts at hand, name the engines that are still to be asked")
        fields = {
            "id": id or uuid.uuid4().hex,
            **_times(deadline),
            "source": source,
            "engines": engines,
            "quorum": quorum,
            "profile": profile,
            "options": options_to_wire(options),
            "metadata": metadata,
            "reply_to": self._replies.name,
            "with_outputs": with_outputs or None,
        }
        if not at_hand:
            return self._send("request", fields, headers, topics.INBOX, topics.REQUESTS)
        request_id = self._send("request", fields | {"engines": [*at_hand, *(engines or ())]}, headers, topics.INBOX)
        for engine, text in at_hand.items():
            self.send_output(request_id, engine, text)
        return self._send("request", fields, headers, topics.REQUESTS)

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
        deadline: float | None = None,
    ) -> str:
        """Combine outputs that are all at hand, and return the request's id. `deadline` bounds the wait for a judge."""
        outputs = {engine: parse_output(engine, output) for engine, output in segment.outputs.items()}
        fields = segment_to_wire(replace(segment, outputs=outputs, id=segment.id or uuid.uuid4().hex))
        fields |= {**_times(deadline), "profile": profile, "metadata": metadata, "reply_to": self._replies.name}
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
        if self._is_closed:
            return
        self._is_closed = True
        for listener in self._listeners:
            listener.close()
        try:
            with self._send_lock, self._broker.explaining_errors():
                self._wait_for_broker(0)
        finally:
            self._sender.close()
            self._replies.close(any(each.token and not each.future.done() for each in list(self._awaited.values())))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _future(self, id: str) -> Future[Result]:
        if (awaited := self._awaited.get(id.encode())) is None:
            raise SyscombError(f"no result is awaited for {id}; send it from this client, and take its result once")
        if awaited.token is None and self._replies.name:
            self._follow_all_results()
        return awaited.future

    def _follow_all_results(self) -> None:
        """The result of somebody else's request goes to their reply topic, and to `results`."""
        with self._send_lock, self._broker.explaining_errors():
            if len(self._listeners) == 1:
                topic = topics.describe_topics(self._broker, [topics.RESULTS])[topics.RESULTS]
                since = (self._first_output or now_ms()) - _CLOCK_SKEW_MS
                self._listeners.append(ResultListener(self._broker, topic, self._take, self._fail_all, since))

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
            self._first_output = self._first_output or now_ms()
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

    def _take(self, record: KafkaRecord) -> None:
        self.bytes_read += len(record.value)
        if waiting := self._awaited.get(record.key or b""):
            # A second result, which at-least-once delivery allows, finds the future already set.
            with suppress(InvalidStateError, BadRecordError):
                message = decode(record.value, "result")
                if waiting.token in (None, message.get("token")):
                    waiting.future.set_result(result_from_wire(message))

    def _fail_all(self, error: KafkaError) -> None:
        for awaited in list(self._awaited.values()):
            _fail(awaited.future, error)


def _times(deadline: float | None) -> Message:
    created = now_ms()
    return {"created": created, "deadline": None if deadline is None else created + round(deadline * 1000)}


def _late(id: str, timeout: float) -> _NoResultError:
    return _NoResultError(f"no result for {id} within {timeout:g} s; check that the workers run")


def _fail(future: Future[Result], error: Exception) -> None:
    with suppress(InvalidStateError):
        future.set_exception(SyscombError(f"Kafka failed: {error}; check the broker and your ACLs"))
