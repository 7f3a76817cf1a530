"""The processes of `syscomb up`, which start together and stop together."""

import logging
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPConnection
from typing import Self

from syscomb.core.errors import SyscombError
from syscomb.core.signals import LIFELINE, stop_signals
from syscomb.kafka.worker import SHUTDOWN_SECONDS

_log = logging.getLogger(__name__)

_POOL = "LM pool"


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Supervisor:
    def __init__(
        self, stages: Sequence[str], environment: dict[str, str], metrics_host: str, first_metrics_port: int
    ) -> None:
        self._stages = stages
        self._environment = environment | {LIFELINE: "1"}
        self._host = metrics_host.strip("[]")
        self._ports = {
            name: first_metrics_port + place if first_metrics_port else _free_port()
            for place, name in enumerate([*stages, _POOL])
        }
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        self._is_stopping = False

    def start_pool(self, models: Sequence[str]) -> None:
        port = _free_port()
        self._start(_POOL, "lm", "serve", *models, "--host", "127.0.0.1", "--port", str(port))
        self._environment["SYSCOMB_LM_POOL"] = f"127.0.0.1:{port}"
        self._await_ready()  # or the first results would go out without the LM

    def start_workers(self, profiles: Sequence[str]) -> None:
        for stage in self._stages:
            self._start(stage, "worker", stage, *(f"--profile={profile}" for profile in profiles))
        self._await_ready()

    def watch(self) -> None:
        if not self._is_stopping:
            _log.info("the pipeline is ready")
        while self._keep_going():
            pass

    def __enter__(self) -> Self:
        for number in stop_signals():
            signal.signal(number, lambda *_: setattr(self, "_is_stopping", True))
        return self

    def __exit__(self, *exception: object) -> None:
        # The pool goes last, since the workers need it to drain.
        for names in self._stages, [_POOL]:
            children = [self._children[name] for name in names if name in self._children]
            for child in children:
                child.terminate()
            give_up = time.monotonic() + SHUTDOWN_SECONDS + 2
            for child in children:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(give_up - time.monotonic())
                child.kill()

    def _start(self, name: str, *arguments: str) -> None:
        if not self._is_stopping:
            command = [sys.executable, "-m", "syscomb", *arguments, "--metrics-port", str(self._ports[name])]
            self._children[name] = subprocess.Popen(command, env=self._environment, stdin=subprocess.PIPE)

    def _keep_going(self) -> bool:
        time.sleep(0.2)
        for name, child in self._children.items():
            if child.poll() is not None and not self._is_stopping:
                raise SyscombError(f"{name} ended with status {child.returncode}; the cause is in the log above")
        return not self._is_stopping

    def _await_ready(self) -> None:
        while self._keep_going() and not all(map(self._is_ready, self._children)):
            pass

    def _is_ready(self, name: str) -> bool:
        connection = HTTPConnection(self._host, self._ports[name], timeout=1)
        try:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == HTTPStatus.OK
        except OSError:
            return False
        finally:
            connection.close()
