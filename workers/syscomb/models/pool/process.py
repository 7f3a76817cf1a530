"""A forked scoring process. It shares the models' pages with its parent, and never writes to them."""

import gc
import os
import signal
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection, Pipe
from typing import TYPE_CHECKING, NoReturn

import numpy as np
from numpy.typing import NDArray

from syscomb.models.pool.protocol import NGRAMS, SCORE_TYPE

if TYPE_CHECKING:
    from syscomb.models.scorers.kenlm_files import Model


class ScoringProcess:
    """Answers one request at a time over a pipe. Either side learns of the other's death by the pipe's end."""

    def __init__(self, models: Mapping[bytes, "Model"]) -> None:
        from syscomb.models.scorers.kenlm import (  # a pool of raters alone needs no kenlm
            score_encoded,
            score_last_words,
        )

        def score(name: bytes, sentences: list[bytes]) -> NDArray[np.float64]:
            fingerprint = name.removesuffix(NGRAMS.encode())
            return (score_encoded if name == fingerprint else score_last_words)(models[fingerprint], sentences)

        self.pipe, far_end = Pipe()
        self._pid = os.fork()
        if not self._pid:
            _answer_requests(far_end, score)
        far_end.close()

    def send(self, fingerprint: bytes, sentences: bytes) -> None:
        self.pipe.send_bytes(fingerprint + b"\n" + sentences)

    def end(self) -> None:
        self.pipe.close()
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)


def _answer_requests(pipe: Connection, score: Callable[[bytes, list[bytes]], NDArray[np.float64]]) -> NoReturn:
    """The parent's threads do not exist here, so this uses nothing of theirs: no ZeroMQ, logging or exit hooks."""
    try:
        gc.disable()  # the collector would touch, and so copy, every object of the parent
        # A signal to the whole process group must leave the parent time to collect the answers under way.
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, signal.SIG_IGN)
        os.closerange(3, pipe.fileno())
        os.closerange(pipe.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        while True:
            fingerprint, *sentences = pipe.recv_bytes().split(b"\n")
            pipe.send_bytes(score(fingerprint, sentences).astype(SCORE_TYPE).tobytes())
    finally:
        os._exit(0)
