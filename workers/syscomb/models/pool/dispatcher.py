"""The pool's raters. Each has one thread and one memory, so that all clients share its batches and what it has seen."""

import json
import socket
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

import numpy as np
from pydantic import ValidationError

from syscomb.core.errors import ScorerFailedError
from syscomb.models.pool.protocol import FAILED, MAX_REQUEST_BYTES, OK, REFUSED, SCORE_TYPE, RatingRequest
from syscomb.models.scorers.rating_queue import Pending, RatingQueue

Reply = Callable[[bytes, bytes], None]  # gets the status and the payload

_MOST_WAITING = 4096  # contests, for one rater


class ScorerDispatcher:
    """Only the pool's own thread may use its socket, so answers wait here until `bell` calls that thread."""

    def __init__(self, raters: Sequence[RatingQueue]) -> None:
        self.raters = {each.plate.fingerprint.encode(): each for each in raters}
        self.unanswered = 0
        self.bell, self._button = socket.socketpair()
        self._button.setblocking(False)
        self._ready: deque[tuple[list[Pending], Reply]] = deque()

    def nameplates(self) -> bytes:
        return json.dumps([each.plate for each in self.raters.values()]).encode()

    def take(self, fingerprint: bytes, payload: bytes, reply: Reply) -> None:
        rater = self.raters[fingerprint]
        if len(payload) > MAX_REQUEST_BYTES or len(rater) >= _MOST_WAITING:
            return reply(REFUSED, b"it is too large, or too many are waiting")
        try:
            request = RatingRequest.model_validate_json(payload)
        except ValidationError:
            return reply(REFUSED, b"it is no request for a scorer")
        pending = rater.submit(request.contests, request.live, request.seconds)
        self.unanswered += 1
        on_done = partial(self._count_done, count(1), pending, reply)
        for each in pending:
            each.add_done_callback(on_done)
        return None

    def hand_out(self) -> None:
        self.bell.recv(4096)
        while self._ready:
            pending, reply = self._ready.popleft()
            self.unanswered -= 1
            if error := next(filter(None, (each.exception() for each in pending)), None):
                reply(FAILED if isinstance(error, ScorerFailedError) else REFUSED, str(error).encode(errors="replace"))
            else:
                reply(OK, np.concatenate([each.result() for each in pending]).astype(SCORE_TYPE).tobytes())

    def close(self) -> None:
        self.bell.close()
        self._button.close()

    def _count_done(self, done: "count[int]", pending: list[Pending], reply: Reply, _: Pending) -> None:
        if next(done) == len(pending):
            self._ready.append((pending, reply))
            with suppress(OSError):  # it is ringing already, or the pool has closed
                self._button.send(b".")
