"""Scores through one or more LM pools. Scoring changes nothing, so a request may be sent more than once."""

import json
import math
import os
import random
import re
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import zmq
from numpy.typing import NDArray

from syscomb.core.batches import batches
from syscomb.core.errors import LmUnavailableError, ScorerFailedError, SyscombError
from syscomb.models.lm.sentences import encode_sentences
from syscomb.models.pool.protocol import (
    FAILED,
    LACKING,
    MAX_REQUEST_BYTES,
    MAX_SENTENCES,
    NAMEPLATES,
    NGRAMS,
    OK,
    SCORE_TYPE,
    VERSION,
    RatingRequest,
    curve_keys,
)
from syscomb.models.scorers.contract import RerankRequest, ScorerInfo

_REQUEST_BYTES = 128 * 1024  # a few milliseconds of work, so that a job's requests do not hold up live ones
_CONTEST_CHARACTERS = 8000  # in a job's request: a second or two of an encoder's work on one core

_HEARTBEAT_MS, _SILENCE_MS = 1000, 3000

# In seconds.
_PATIENCE = 1.0  # before a request is also sent elsewhere; later waits are as long as all before
_SHUNNED = 5.0  # an address that kept a request waiting is the last choice for this long
_START_UP = 2.0  # for the addresses to say what they hold
_WHILE_DOWN = 0.15  # for a connection, once a request has failed; ZeroMQ tries one every 0.05 to 0.1


class PoolScorer:
    """A Scorer. A pool that is down at the start is no error, but one that holds other models is."""

    def __init__(
        self,
        models: Mapping[str, Path],
        addresses: Sequence[str],
        key: str | None,
        timeout: float,
        raters: Sequence[ScorerInfo] = (),
    ) -> None:
        self._labels = {name: str(path) for name, path in models.items()} | {
            each.fingerprint: each.name for each in raters
        }
        self._addresses = [_checked(address) for listed in addresses for address in listed.split(",")]
        self._keys = (*curve_keys(key, "client"), curve_keys(key, "pool")[0]) if key else None
        self._timeout = timeout
        self._by_process: dict[int, _Connections] = {}
        with self._channel() as channel:
            held = channel.holdings(min(timeout, _START_UP))
        for fingerprint, label in self._labels.items():
            if held and not any(fingerprint in names for names in held.values()):
                self.close()
                raise SyscombError(_lacking(label, list(held)))

    def score(self, fingerprint: str, sentences: Sequence[str], ngrams: bool = False) -> NDArray[np.float64]:
        name, label = fingerprint + NGRAMS * ngrams, self._labels[fingerprint]
        with self._channel() as channel:
            replies = [
                channel.ask(name, label, b"\n".join(batch), self._timeout)
                for batch in batches(encode_sentences(sentences), _share_of_request)
            ]
        return np.frombuffer(b"".join(replies), SCORE_TYPE).reshape(len(sentences), 2).astype(np.float64)

    def raters(self) -> list[ScorerInfo]:
        with self._channel() as channel:
            answers = channel.ask_all(NAMEPLATES, OK, self._timeout)
        return [ScorerInfo(*plate) for answer in answers.values() for plate in json.loads(answer)]

    def rate(self, fingerprint: str, contests: Sequence[RerankRequest], live: bool = False) -> NDArray[np.float64]:
        room = MAX_REQUEST_BYTES / 16 if live else _CONTEST_CHARACTERS  # a character may take six bytes
        deadline, replies = time.monotonic() + self._timeout, []
        with self._channel() as channel:
            for batch in batches(contests, lambda each: sum(map(len, each.all_texts())) / room + 1 / MAX_SENTENCES):
                seconds = deadline - time.monotonic() if live else self._timeout
                request = RatingRequest(contests=batch, live=live, seconds=seconds).model_dump_json().encode()
                replies.append(channel.ask(fingerprint, self._labels.get(fingerprint, fingerprint), request, seconds))
        count = sum(len(each.candidates) for each in contests)
        return np.frombuffer(b"".join(replies), SCORE_TYPE).reshape(count, -1).astype(np.float64)

    def close(self) -> None:
        self._connections().context.destroy()

    def _connections(self) -> "_Connections":
        """A forked child lacks ZeroMQ's threads, so it must neither use nor close what its parent opened."""
        pid = os.getpid()
        return self._by_process.get(pid) or self._by_process.setdefault(pid, _Connections(zmq.Context(), deque()))

    @contextmanager
    def _channel(self) -> Iterator["_Sockets"]:
        """ZeroMQ's sockets are not thread-safe, so a call borrows a set of its own."""
        context, channels = self._connections()
        try:
            channel = channels.pop()
        except IndexError:
            channel = _Sockets({self._connect(context, address): address for address in self._addresses})
        try:
            yield channel
        finally:
            channels.append(channel)

    def _connect(self, context: zmq.Context[zmq.Socket[bytes]], address: str) -> zmq.Socket[bytes]:
        dealer = context.socket(zmq.DEALER)
        dealer.linger = 0
        dealer.immediate = 1  # writable only while connected, so nothing queues up for a pool that is down
        dealer.reconnect_ivl = 50
        # A connection that has gone silent, as after a host's crash or behind a NAT that forgot it, is made again.
        dealer.heartbeat_ivl = _HEARTBEAT_MS
        dealer.heartbeat_timeout = dealer.handshake_ivl = dealer.connect_timeout = _SILENCE_MS
        dealer.sndhwm = 4
        dealer.maxmsgsize = MAX_REQUEST_BYTES
        dealer.ipv6 = address.startswith("[")
        if self._keys:
            dealer.curve_publickey, dealer.curve_secretkey, dealer.curve_serverkey = self._keys
        dealer.connect(f"tcp://{address}")
        return dealer


class _Connections(NamedTuple):
    context: zmq.Context[zmq.Socket[bytes]]
    channels: deque["_Sockets"]  # those that no thread is using


class _Sockets:
    """A socket to each address, for one thread at a time."""

    def __init__(self, addresses: dict[zmq.Socket[bytes], str]) -> None:
        self._addresses = addresses
        self._turns = {dealer: random.random() - 1 for dealer in addresses}  # the earliest gets the next request
        self._sent = 0
        self._down = False

    def holdings(self, timeout: float) -> dict[str, list[str]]:
        """The fingerprints at each address that answers. No model has the empty one, so each lists its own."""
        answers = self.ask_all("", LACKING, timeout)
        return {address: answer.decode(errors="replace").split() for address, answer in answers.items()}

    def ask_all(self, fingerprint: str, wanted: bytes, timeout: float) -> dict[str, bytes]:
        """By address, the answers that have the wanted status."""
        request = self._request(fingerprint, b"")
        unasked = set(self._addresses)
        answers: dict[str, tuple[bytes, bytes]] = {}
        deadline = time.monotonic() + timeout
        while len(answers) < len(self._addresses) and time.monotonic() < deadline:
            replies, writable = self._poll(request, unasked, deadline)
            unasked -= {dealer for dealer in writable if _send(dealer, request)}
            answers |= {self._addresses[dealer]: (status, payload) for dealer, status, payload in replies}
        return {address: payload for address, (status, payload) in answers.items() if status == wanted}

    def ask(self, fingerprint: str, label: str, sentences: bytes, timeout: float) -> bytes:
        """The first answer from any address that holds the model."""
        request = self._request(fingerprint, sentences)
        usable = set(self._addresses)
        faults: list[str] = []
        wait = min(_PATIENCE, timeout / (len(usable) + 1))
        now = next_send = time.monotonic()
        final = now + timeout
        deadline = min(final, now + _WHILE_DOWN) if self._down else final
        while usable and (now := time.monotonic()) < deadline:
            due = now >= next_send
            replies, writable = self._poll(
                request, usable if due else set(), deadline if due else min(next_send, final)
            )
            for dealer, status, payload in replies:
                if status == OK:
                    self._turns[dealer], self._down = time.monotonic(), False
                    return payload
                if status == FAILED:
                    raise ScorerFailedError(payload[:400].decode(errors="replace"))
                address = self._addresses[dealer]
                refusal = f"the LM pool at {address} refused a request, as {payload[:200].decode(errors='replace')}"
                faults.append(_lacking(label, [address]) if status == LACKING else refusal)
                usable.discard(dealer)
                next_send = now
            if writable and not replies and _send(dealer := min(writable, key=self._turns.__getitem__), request):
                sent = time.monotonic()
                self._turns[dealer] = sent + _SHUNNED
                deadline, next_send = final, sent + wait
                wait = max(wait, sent + timeout - final)
        self._down = True
        if usable:
            silent = ", ".join(sorted(self._addresses[dealer] for dealer in usable))
            faults.append(f"no answer from the LM pool at {silent}; check that it runs, and that it has the same key")
        raise LmUnavailableError("; ".join(dict.fromkeys(faults)))

    def _request(self, fingerprint: str, sentences: bytes) -> list[bytes]:
        self._sent += 1
        return [VERSION, b"%d" % self._sent, fingerprint.encode(), sentences]

    def _poll(
        self, request: list[bytes], wanted: set[zmq.Socket[bytes]], until: float
    ) -> tuple[list[tuple[zmq.Socket[bytes], bytes, bytes]], list[zmq.Socket[bytes]]]:
        """Wait for replies to the request, or for `wanted` sockets to be writable. Late replies are dropped."""
        poller = zmq.Poller()
        for dealer in self._addresses:
            poller.register(dealer, zmq.POLLIN | zmq.POLLOUT if dealer in wanted else zmq.POLLIN)
        events = poller.poll(max(0, math.ceil((until - time.monotonic()) * 1000)))
        received = [(dealer, dealer.recv_multipart()) for dealer, event in events if event & zmq.POLLIN]
        replies = [(dealer, *frames[2:]) for dealer, frames in received if len(frames) == 4 and frames[1] == request[1]]
        return replies, [dealer for dealer, event in events if event & zmq.POLLOUT]


def _send(dealer: zmq.Socket[bytes], request: list[bytes]) -> bool:
    try:
        dealer.send_multipart(request, zmq.DONTWAIT)
    except zmq.Again:  # the connection broke just now
        return False
    return True


def _share_of_request(sentence: bytes) -> float:
    return len(sentence) / _REQUEST_BYTES + 1 / MAX_SENTENCES


def _checked(address: str) -> str:
    address = address.strip().removeprefix("tcp://")
    match = re.fullmatch(r"(?:[a-z0-9][\w.-]*|\[[0-9a-f:.]+\]):(\d{1,5})", address, re.ASCII | re.IGNORECASE)
    if not match or not 0 < int(match[1]) < 65536:
        raise SyscombError(f"{address!r} is not the address of an LM pool; write HOST:PORT, as in 127.0.0.1:7070")
    return address


def _lacking(label: str, addresses: Sequence[str]) -> str:
    return f"{label}: the LM pool at {', '.join(addresses)} does not hold this model; serve this very file there"
