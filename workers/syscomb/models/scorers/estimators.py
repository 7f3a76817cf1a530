"""A user's own estimator of quality: a function that an installed package offers, or a web service."""

import asyncio
import hashlib
import json
import math
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from yarl import URL

from syscomb.core.errors import LmUnavailableError, ScorerFailedError, SyscombError
from syscomb.core.registry import Plugin
from syscomb.core.threads import start_thread
from syscomb.models.scorers.contract import RerankRequest, ScorerInfo
from syscomb.remote.errors import EngineError
from syscomb.remote.http import Call, HttpClient, Reply

Estimate = Callable[[list[dict[str, Any]]], Any]

_KEY_VARIABLE = "SYSCOMB_SCORER_KEY"
_TIMEOUT = 120.0  # seconds
_INPUT_REFUSED = 400, 413, 422  # any other status is the service's trouble, which may pass
_LARGEST = 1e12


class UsersEstimator:
    """A Rater. `estimate` gets the contests as dicts, and gives a list of numbers for each."""

    def __init__(self, name: str, version: object, estimate: Estimate) -> None:
        self.plate = ScorerInfo(name, hashlib.sha256(f"{name}\n{version}".encode()).hexdigest()[:16], ("score",))
        self._estimate = estimate

    def rate(self, contests: Sequence[RerankRequest]) -> NDArray[np.float64]:
        answer = self._estimate([contest._asdict() for contest in contests])
        try:
            lists = [[float(number) for number in numbers] for numbers in answer]
        except (TypeError, ValueError, OverflowError):
            lists = [[math.nan]]
        numbers = np.array([number for each in lists for number in each])
        if list(map(len, lists)) != [len(each.candidates) for each in contests] or not all(abs(numbers) < _LARGEST):
            raise ScorerFailedError(
                f"the scorer {self.plate.name} must give a list for each segment, with a number for each candidate"
            )
        return numbers[:, None]


def installed_estimator(name: str, plugin: Plugin) -> UsersEstimator:
    function = plugin.load()
    return UsersEstimator(name, getattr(function, "version", None), function)


def web_estimator(name: str, url: str) -> UsersEstimator:
    service = _EstimatorService(name, url)
    return UsersEstimator(name, service.version, service.scores)


class _EstimatorService:
    """Messages name the scorer and not its address, which may hold a secret."""

    def __init__(self, name: str, address: str) -> None:
        self._label = f"the scorer {name}"
        try:
            self._url = URL(address)
        except ValueError:
            self._url = URL()
        if not self._url.host or self._url.user or self._url.password:
            raise SyscombError(f"{self._label} needs an address with a host and no password; set {_KEY_VARIABLE}")
        self._headers = {}
        if key := os.environ.get(_KEY_VARIABLE, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise SyscombError(f"{_KEY_VARIABLE} holds a character that no header may; set it to the key alone")
            self._headers["Authorization"] = f"Bearer {key}"
        self.version = self._post([]).get("version")

    def scores(self, segments: list[dict[str, Any]]) -> Any:
        reply = self._post(segments)
        if reply.get("version") != self.version:
            raise LmUnavailableError(f"{self._label} now reports another version; put the old one back, or tune again")
        return reply.get("scores")

    def _post(self, segments: list[dict[str, Any]]) -> dict[str, Any]:
        try:  # in a thread of its own, since the caller's may have an event loop
            status, _, body = start_thread(lambda: asyncio.run(self._exchange({"segments": segments}))).result()
        except (EngineError, TimeoutError) as error:
            raise LmUnavailableError(f"{self._label} does not answer ({str(error) or 'timed out'})") from None
        if status != 200:
            kind = ScorerFailedError if status in _INPUT_REFUSED else LmUnavailableError
            raise kind(f"{self._label} answered {status}; check its address, its log and {_KEY_VARIABLE}")
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise ScorerFailedError(f'{self._label} must answer with JSON, as {{"scores": [[0.9, 0.4]]}}')
        return reply

    async def _exchange(self, body: object) -> Reply:
        client = HttpClient(self._url)
        try:
            return await asyncio.wait_for(client.post(Call(body, self._headers)), _TIMEOUT)
        finally:
            await client.close()
