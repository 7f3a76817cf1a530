"""Small language models, and pools that serve them."""

import os
import random
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

SYSCOMB = [sys.executable, "-m", "syscomb"]


def random_sentences(count, seed=0, words=300):
    """Sentences over a vocabulary with a few common words and many rare ones."""
    chance = random.Random(seed)
    vocabulary = [f"w{rank}" for rank in range(words)]
    weights = [1 / (rank + 1) ** 1.3 for rank in range(words)]
    drawn = iter(chance.choices(vocabulary, weights, k=12 * count))
    return [" ".join(next(drawn) for _ in range(chance.randint(1, 12))) for _ in range(count)]


class RunningPool(NamedTuple):
    process: psutil.Popen
    address: str
    metrics: str  # the base URL of /metrics and the probes


@contextmanager
def running_pool(*arguments, port=0):
    """`syscomb lm serve` on loopback, in a process group that ends with the block."""
    command = [*SYSCOMB, "lm", "serve", "--port", str(port), *map(str, arguments)]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            said = []
            while not said or not said[-1].startswith("LM pool on"):
                said.append(process.stderr.readline())
                assert said[-1], "".join(said)
            metrics = next(line for line in said if line.startswith("metrics on"))
            yield RunningPool(process, said[-1].split()[-1], f"http://{metrics.split()[-1]}")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
