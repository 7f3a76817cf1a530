"""The pool: one process loads the models and takes requests. Forked ones run language models, and threads raters."""

import ipaddress
import logging
import socket
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

import zmq
from zmq.auth.thread import ThreadAuthenticator

from syscomb.core.errors import SyscombError
from syscomb.models.pool.dispatcher import ScorerDispatcher
from syscomb.models.pool.process import ScoringProcess
from syscomb.models.pool.protocol import (
    LACKING,
    MAX_REQUEST_BYTES,
    MAX_SENTENCES,
    NAMEPLATES,
    NGRAMS,
    OK,
    REFUSED,
    VERSION,
    curve_keys,
)
from syscomb.models.scorers.contract import fingerprint
from syscomb.models.scorers.raters import open_raters

_log = logging.getLogger(__name__)

_TICK_MS = 100
_DRAIN_SECONDS = 2.0
_STUCK_SECONDS = 60.0  # the largest request takes under one
_MAX_ATTEMPTS = 3  # processes that may die under one request
_QUEUED_PER_CLIENT = 4  # requests or replies; a client that sends more has to wait


class Observer:
    """Hears what a pool does. This one ignores it."""

    def answered(self, status: bytes, sentences: int, seconds: float) -> None: ...

    def restarted(self) -> None: ...


@dataclass
class _Request:
    client: bytes
    id: bytes
    received: float
    fingerprint: bytes = b""
    sentences: bytes = b""
    attempts: int = 0


@dataclass
class _KeyCheck:
    """What pyzmq's authenticator asks about each client."""

    public_key: bytes

    def callback(self, domain: str, key: bytes) -> bool:
        return key == self.public_key


class Pool:
    """Loads the models and listens at `address`, for which port 0 picks a free port. Answers once `serve` runs."""

    def __init__(
        self,
        models: Sequence[Path],
        host: str = "127.0.0.1",
        port: int = 0,
        *,
        key: str | None = None,
        processes: int,
        scorers: Sequence[str] = (),
    ) -> None:
        ip = _resolve(host)
        if not key and not ip.is_loopback:
            raise SyscombError(
                f"other machines could reach a pool on {host}; set SYSCOMB_LM_KEY to a secret, for its clients too"
            )
        keys = (curve_keys(key, "pool")[1], curve_keys(key, "client")[0]) if key else None
        self.paths = {fingerprint(path): path for path in models}
        self._models = {}
        if models:
            from syscomb.models.scorers.kenlm_files import load_model

            self._models = {name.encode(): load_model(path) for name, path in self.paths.items()}
        raters = open_raters(scorers)
        self.processes = processes if models else 0
        self._idle: list[ScoringProcess] = []
        self._busy: dict[ScoringProcess, _Request] = {}
        self._waiting: deque[_Request] = deque()  # those whose process died
        self._last_progress = time.monotonic()
        self._observer = Observer()
        with ExitStack() as resources:
            self.desk = ScorerDispatcher(raters)
            resources.callback(self.desk.close)
            self._socket = _listen(ip, port, keys, resources)
            self._resources = resources.pop_all()
        self.address = self._socket.getsockopt_string(zmq.LAST_ENDPOINT).removeprefix("tcp://")

    @property
    def busy(self) -> int:
        return len(self._busy)

    def is_live(self) -> bool:
        """False if the pool, or one of its processes, has been stuck for a minute."""
        return time.monotonic() - self._last_progress < _STUCK_SECONDS

    def serve(self, stop: Event, observer: Observer | None = None) -> None:
        """Answer until `stop` is set, finish the requests under way, and release everything."""
        self._observer = observer or self._observer
        try:
            self._idle.extend(ScoringProcess(self._models) for _ in range(self.processes))
            while not stop.is_set():
                self._step(accepting=True)
            deadline = time.monotonic() + _DRAIN_SECONDS
            while (self._busy or self.desk.unanswered) and time.monotonic() < deadline:
                self._step(accepting=False)
        finally:
            for process in [*self._idle, *self._busy]:
                process.end()
            self._resources.close()

    def _step(self, accepting: bool) -> None:
        processes = {process.pipe.fileno(): process for process in [*self._idle, *self._busy]}
        # While every process is busy, requests wait in ZeroMQ's bounded queues, which take turns by client.
        poller = zmq.Poller()
        is_open = accepting and (self._idle or not self.processes)
        for source in [*processes, self.desk.bell.fileno(), *[self._socket] * bool(is_open)]:
            poller.register(source, zmq.POLLIN)
        for source, _ in poller.poll(_TICK_MS):
            if source is self._socket:
                self._accept(self._socket.recv_multipart())
            elif source in processes:
                self._collect(processes[source])
            else:
                self.desk.hand_out()
        while self._waiting and self._idle:
            process, request = self._idle.pop(), self._waiting.popleft()
            self._busy[process] = request
            request.attempts += 1
            with suppress(OSError):  # it has died, as the next step will find
                process.send(request.fingerprint, request.sentences)
        self._last_progress = min((request.received for request in self._busy.values()), default=time.monotonic())

    def _accept(self, frames: list[bytes]) -> None:
        request = _Request(frames[0], b"".join(frames[2:3])[:64], time.monotonic())
        if len(frames) != 5 or frames[1] != VERSION:
            self._reply(request, REFUSED, b"it is not a request of " + VERSION)
            return
        request.fingerprint, request.sentences = frames[3:]
        if request.fingerprint in self.desk.raters:
            self.desk.take(request.fingerprint, request.sentences, partial(self._reply, request))
        elif request.fingerprint == NAMEPLATES.encode():
            self._reply(request, OK, self.desk.nameplates())
        elif len(request.sentences) > MAX_REQUEST_BYTES or request.sentences.count(b"\n") >= MAX_SENTENCES:
            self._reply(request, REFUSED, b"it is over %d bytes or %d sentences" % (MAX_REQUEST_BYTES, MAX_SENTENCES))
        elif request.fingerprint.removesuffix(NGRAMS.encode()) not in self._models:
            self._reply(request, LACKING, b" ".join([*self._models, *self.desk.raters]))
        else:
            self._waiting.append(request)

    def _collect(self, process: ScoringProcess) -> None:
        try:
            scores = process.pipe.recv_bytes()
        except (EOFError, OSError):
            self._replace(process)
        else:
            self._reply(self._busy.pop(process), OK, scores)
            self._idle.append(process)

    def _replace(self, process: ScoringProcess) -> None:
        _log.warning("a scoring process of the LM pool died; starting another")
        request = self._busy.pop(process, None)
        if request is None:
            self._idle.remove(process)
        elif request.attempts < _MAX_ATTEMPTS:
            self._waiting.append(request)
        else:
            self._reply(request, REFUSED, b"every process that scored it died")
        process.end()
        self._idle.append(ScoringProcess(self._models))
        self._observer.restarted()

    def _reply(self, request: _Request, status: bytes, payload: bytes) -> None:
        is_scored = status == OK and request.fingerprint.removesuffix(NGRAMS.encode()) in self._models
        sentences = request.sentences.count(b"\n") + 1 if is_scored else 0
        self._observer.answered(status, sentences, time.monotonic() - request.received)
        self._socket.send_multipart([request.client, VERSION, request.id, status, payload])


def _resolve(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        return ipaddress.ip_address(host if ":" in host else socket.gethostbyname(host))
    except (OSError, ValueError):
        raise SyscombError(f"{host}: is not a known host; give a name or an IP address, without a port") from None


def _listen(
    ip: ipaddress.IPv4Address | ipaddress.IPv6Address, port: int, keys: tuple[bytes, bytes] | None, resources: ExitStack
) -> zmq.Socket[bytes]:
    """`keys` are the pool's secret one and the clients' public one."""
    context = resources.enter_context(zmq.Context())
    router = resources.enter_context(context.socket(zmq.ROUTER))
    router.linger = 500  # ms for the last replies
    router.hwm = _QUEUED_PER_CLIENT
    router.maxmsgsize = 2 * MAX_REQUEST_BYTES  # ZeroMQ drops a client that announces more, without reading it
    router.tcp_keepalive = 1
    router.ipv6 = ip.version == 6
    if keys:
        authenticator = ThreadAuthenticator(context)
        authenticator.start()
        resources.callback(authenticator.stop)
        authenticator.configure_curve_callback(credentials_provider=_KeyCheck(keys[1]))
        router.curve_secretkey, router.curve_server = keys[0], True
    address = f"[{ip}]:{port}" if ip.version == 6 else f"{ip}:{port}"
    try:
        router.bind(f"tcp://{address}")
    except zmq.ZMQError as error:
        reason = zmq.strerror(error.errno or 0)
        raise SyscombError(f"the LM pool cannot listen on {address} ({reason}); choose another port or host") from None
    return router
