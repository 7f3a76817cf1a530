"""A real broker and real syscomb processes, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import psutil
from prometheus_client.parser import text_string_to_metric_families

from syscomb.kafka.transport.broker import Broker
from syscomb.kafka.transport.topics import create_topics

ROOT = Path(__file__).parents[2]


def free_port(host="127.0.0.1"):
    with socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as server:
        return server.getsockname()[1]


def wait_until(condition, what, seconds=90, every=0.1):
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(every)
    return value


def http_get(port, path, host="127.0.0.1"):
    """The status and the body, or (None, "") while nothing listens."""
    connection = HTTPConnection(host, port, timeout=10)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    except OSError:
        return None, ""
    finally:
        connection.close()


class LocalKafka:
    """deploy/local-kafka, which can be stopped and started again with its data and its port."""

    def __init__(self, folder, *arguments):
        port = free_port()
        self.bootstrap = f"127.0.0.1:{port}"
        self._command = [sys.executable, ROOT / "deploy/local-kafka", "--dir", folder, "--port", str(port), *arguments]

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True)
        with self._process.stdout:
            if self.bootstrap not in self._process.stdout.readline():
                raise RuntimeError("the broker did not start")
        return self

    def stop(self):
        self._process.terminate()
        self._process.wait()

    @contextmanager
    def frozen(self):
        """The broker keeps its connections, but answers nothing."""
        (java,) = psutil.Process(self._process.pid).children()
        java.suspend()
        try:
            yield
        finally:
            java.resume()

    __enter__ = start

    def __exit__(self, *exception):
        self.stop()


class Process:
    """A syscomb command that serves metrics and probes."""

    def __init__(self, arguments, environment, folder):
        self.arguments = arguments
        self.port = free_port()
        self._log = folder / f"{'-'.join(map(str, arguments[:2])).replace('/', '')[:24]}-{self.port}.log"
        with self._log.open("wb") as log:
            command = [sys.executable, "-m", "syscomb", *map(str, arguments)]
            port = {"SYSCOMB_METRICS_PORT": str(self.port)} if arguments[0] != "up" else {}
            self.popen = subprocess.Popen(command, env=environment | port, stderr=log, start_new_session=True)

    @property
    def log(self):
        return self._log.read_text()

    def is_ready(self):
        if self.popen.poll() is not None:
            raise RuntimeError(f"{self.arguments} ended:\n{self.log}")
        return (
            "pipeline is ready" in self.log if self.arguments[0] == "up" else http_get(self.port, "/readyz")[0] == 200
        )

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        lines = http_get(self.port, "/metrics")[1].splitlines()  # parsing all of them would take most of a test's time
        families = text_string_to_metric_families("\n".join(line for line in lines if line.startswith(name)))
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    @contextmanager
    def frozen(self):
        self.popen.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.popen.send_signal(signal.SIGCONT)

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(40)

    def kill(self):
        """SIGKILL, for the processes that it started too."""
        if self.popen.poll() is None:
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Cluster(ExitStack):
    """Topics under a prefix of their own, and processes that end with it. `settings` become SYSCOMB_ variables."""

    def __init__(self, bootstrap, folder, partitions=3, **settings):
        super().__init__()
        self.folder = Path(folder)
        self.broker = Broker(bootstrap, f"t{uuid.uuid4().hex[:8]}.")
        settings = {"bootstrap": bootstrap, "prefix": self.broker.prefix, **settings}
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("SYSCOMB_")}
        self.environment |= {f"SYSCOMB_{name.upper()}": str(value) for name, value in settings.items()}
        if partitions:
            create_topics(self.broker, partitions)

    def start(self, *arguments, **variables):
        process = Process(arguments, self.environment | variables, self.folder)
        self.callback(process.kill)
        return process

    def start_pool(self, models):
        """Always at the same address, which the processes started from now on use."""
        address = self.environment.setdefault("SYSCOMB_LM_POOL", f"127.0.0.1:{free_port()}")
        return self.start("lm", "serve", *models, "--port", address.split(":")[1], "--processes", 1)

    def start_workers(self, *arguments, stages=("join", "combine", "finish"), **variables):
        workers = {stage: self.start("worker", stage, *arguments, **variables) for stage in stages}
        await_ready(*workers.values())
        return workers

    def run(self, *arguments, check=True):
        command = [sys.executable, "-m", "syscomb", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, timeout=900)
        done.stderr = done.stderr.decode()
        if check and done.returncode:
            raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
        return done


def await_ready(*processes):
    # Long enough for the kernels to be compiled for the first time.
    for process in processes:
        wait_until(process.is_ready, "the processes to be ready", 400, every=0.2)
