"""The server's limits, and what it raises to refuse a request."""

from syscomb.core.errors import SyscombError

MAX_BODY_BYTES = 2 * 2**20
MAX_TEXTS = 1000  # or segments, in one request
MAX_CHARACTERS = 100_000  # to translate, in one request
MAX_DEADLINE = 300  # seconds
BODY_SECONDS = 30
MAX_FILE_BYTES, MAX_FILE_SEGMENTS, MAX_FILE_CHARACTERS = 10 * 2**20, 20_000, 1_000_000

# In all the requests being served. Past these the server is overloaded.
MAX_BYTES_IN_FLIGHT = 32 * 2**20
MAX_TEXTS_IN_FLIGHT = 4000


class RefusalError(SyscombError):
    """Any other SyscombError is answered with 400."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status
