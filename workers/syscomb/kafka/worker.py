"""Runs stages on Kafka until told to stop: one thread per lane, with live traffic first."""

import gc
import logging
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext

from kafka.errors import AuthorizationError, InvalidSessionTimeoutError, KafkaError, UnsupportedCodecError

from syscomb.core.errors import LmUnavailableError, SyscombError
from syscomb.core.signals import stop_signals
from syscomb.kafka import metrics
from syscomb.kafka.health import serve_health
from syscomb.kafka.stages.failures import expect_dead_letters
from syscomb.kafka.transport.broker import Broker, BrokerUnreachableError
from syscomb.kafka.transport.session import GroupSettings, Session
from syscomb.kafka.transport.stage import LIVE_FIRST, Stage
from syscomb.kafka.transport.topics import MissingTopicError

_log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 20
_STUCK_SECONDS = 300  # as long as Kafka lets a member go without polling
_RETRY_SECONDS = 1
_GIL_TURN_SECONDS = 0.0005  # by default, a busy thread would delay each step of a live record by 5 ms


class _LaneThread(threading.Thread):
    def __init__(self, broker: Broker, stage: Stage, settings: GroupSettings, stop: threading.Event) -> None:
        super().__init__(name=stage.group, daemon=True)
        self._open_session = lambda: Session(broker, stage, settings, stop)
        self._stage = stage
        self._stop_flag = stop
        self._session: Session | None = None
        self._last_step = time.monotonic()
        self.error: Exception | None = None
        labels = stage.name, stage.lane
        self._reconnects = metrics.RECONNECTS.labels(*labels)
        metrics.READY.labels(*labels).set_function(self.is_ready)
        for series in metrics.RECORDS, metrics.COMMIT_FAILURES, metrics.REBALANCES, metrics.LAG:
            series.labels(*labels)
        expect_dead_letters(stage)

    def is_ready(self) -> bool:
        session = self._session
        return session is not None and session.is_ready and not self._stop_flag.is_set()

    def is_live(self) -> bool:
        return time.monotonic() - self._last_step < _STUCK_SECONDS

    def run(self) -> None:
        try:
            self._run_sessions()
        except Exception as error:
            self.error = error
        finally:
            self._stop_flag.set()

    def _run_sessions(self) -> None:
        while not self._stop_flag.is_set():
            self._last_step = time.monotonic()
            try:
                with closing(self._open_session()) as self._session:
                    self._serve(self._session)
            except (AuthorizationError, InvalidSessionTimeoutError, UnsupportedCodecError) as error:
                raise SyscombError(
                    f"{self.name} cannot go on ({error}); check its ACLs and --session-timeout"
                ) from None
            except (KafkaError, BrokerUnreachableError, MissingTopicError) as error:
                if self._session is None and not isinstance(error, KafkaError):
                    raise  # it has never worked, so the settings are the likely cause
                self._reconnects.inc()
                _log.warning("%s starts again from its last commit after: %s", self.name, error)
                self._stop_flag.wait(_RETRY_SECONDS)

    def _serve(self, session: Session) -> None:
        while not self._stop_flag.is_set():
            self._last_step = time.monotonic()
            records = session.poll()
            try:
                with LIVE_FIRST.busy() if records and self._stage.lane == "live" else nullcontext():
                    session.process(records)
            except LmUnavailableError as error:
                metrics.LM_WAITS.labels(self._stage.name).inc()
                _log.warning("%s waits: %s", self.name, error)
                session.rewind()
                self._stop_flag.wait(_RETRY_SECONDS)
        session.drain()


def run_worker(
    broker: Broker,
    stages: Sequence[Stage],
    settings: GroupSettings,
    metrics_address: tuple[str, int],
    every_second: Callable[[], None],
) -> None:
    """Serve until SIGTERM, SIGINT or SIGHUP, then finish the batch in hand, commit, and leave the group."""
    stop = threading.Event()
    signalled: list[int] = []  # a handler may take no lock, so it cannot set the event
    for number in stop_signals():
        signal.signal(number, lambda number, _: signalled.append(number))
    sys.setswitchinterval(_GIL_TURN_SECONDS)
    # A full collection over the libraries' objects takes tens of milliseconds, and each batch would bring one nearer.
    gc.freeze()
    lanes = [_LaneThread(broker, stage, settings, stop) for stage in stages]

    def is_ready() -> bool:
        return all(lane.is_ready() for lane in lanes)

    def is_live() -> bool:
        return all(lane.is_live() for lane in lanes)

    def keep_house() -> None:
        while not stop.wait(1):
            every_second()

    server = serve_health(metrics.REGISTRY, *metrics_address, is_ready=is_ready, is_live=is_live)
    _log.info("metrics on %s:%d", metrics_address[0], server.server_port)
    for thread in *lanes, threading.Thread(target=keep_house, daemon=True):
        thread.start()
    was_ready = False
    while not signalled and not stop.wait(0.25 if was_ready else 0.05):
        if not was_ready and (was_ready := is_ready()):
            _log.info("ready")
    stop.set()

    give_up = time.monotonic() + SHUTDOWN_SECONDS
    for lane in lanes:
        lane.join(give_up - time.monotonic())
    if error := next((lane.error for lane in lanes if lane.error), None):
        raise error
    if any(lane.is_alive() for lane in lanes):
        # Some calls of kafka-python have no timeout.
        raise SyscombError(f"could not drain within {SHUTDOWN_SECONDS} s; another worker will repeat the last batch")
