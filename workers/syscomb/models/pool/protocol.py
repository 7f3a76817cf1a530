"""What a pool and its clients say to each other over ZeroMQ, and how a key secures it.

request: VERSION, id, fingerprint, the sentences with line feeds between them
reply:   VERSION, id, status, payload

The payload of OK is SCORE_TYPE[sentences, 2], that of LACKING the fingerprints that the pool does hold,
and that of REFUSED the reason. With NGRAMS after the fingerprint, the sentences are n-grams.

A request for a rater has a `RatingRequest` for its sentences. OK then has SCORE_TYPE[candidates, features], and
FAILED why asking again is of no use. A request for NAMEPLATES gets the raters' as JSON.
"""

import hashlib
from typing import Annotated

import zmq
from pydantic import AfterValidator, BaseModel, Field
from zmq.utils import z85

from syscomb.core.errors import SyscombError
from syscomb.models.scorers.contract import RerankRequest

VERSION = b"syscomb-lm/1"
OK, LACKING, REFUSED, FAILED = b"ok", b"lacking", b"refused", b"failed"
NGRAMS = "/ngrams"
NAMEPLATES = "nameplates"
SCORE_TYPE = "<f8"

MAX_REQUEST_BYTES = 4 << 20  # the largest segment fits, with a space after each character
MAX_SENTENCES = 4096

_MIN_KEY_CHARACTERS = 16


def _filled(contest: RerankRequest) -> RerankRequest:
    if not contest.texts or not contest.candidates:
        raise ValueError("a contest needs texts and candidates")
    return contest


class RatingRequest(BaseModel):
    contests: Annotated[
        list[Annotated[RerankRequest, AfterValidator(_filled)]], Field(min_length=1, max_length=MAX_SENTENCES)
    ]
    live: bool
    seconds: float  # after which its client has stopped waiting


def curve_keys(key: str, role: str) -> tuple[bytes, bytes]:
    """The public and secret CURVE keys of the "pool" or a "client". Both sides derive both from the shared key."""
    key = key.strip()  # secrets kept in files tend to end in a newline
    if len(key) < _MIN_KEY_CHARACTERS:
        raise SyscombError(
            f"the LM pool's key has fewer than {_MIN_KEY_CHARACTERS} characters; make one with `openssl rand -hex 32`"
        )
    secret = z85.encode(hashlib.sha256(f"syscomb {role} {key}".encode(errors="replace")).digest())
    return zmq.curve_public(secret), secret
