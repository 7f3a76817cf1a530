"""Groups of records that are gathered until they are whole or time is up: a request's outputs, or a job's chunk.

Nothing is kept on disk. Each committed offset carries a bookmark, which says where to read again from, and at which
offsets the groups that were still open began. The next owner of the partition rebuilds exactly those. Without it,
the tail of a group that was already sent on would look like the start of a new one.

When too many are open to list, the bookmark lists every offset of the stretch in which they began, which packs into
next to nothing. A proof then says which groups should be open once that stretch has been read again.
"""

import zlib
from base64 import b85decode, b85encode
from itertools import accumulate, islice, pairwise
from typing import NamedTuple, TypeVar

import msgpack

from syscomb.pipeline.deadlines import Timetable, Window

_BOOKMARK_VERSION = "1"
_MAX_LIST_LENGTH = 960  # with a proof and a time, within the 1,024 bytes that Azure Event Hubs allows a commit
_ALWAYS_FITS = 80  # offsets, together with a stretch
_NEVER_FITS = 5000
_MAX_STRETCH = 300_000  # offsets
_MAX_OPEN_BYTES = 64 * 2**20  # per partition

_Window = TypeVar("_Window", bound=Window)


class Proof(NamedTuple):
    clock: int
    checksum: int  # of the open windows' first offsets


def write_bookmark(offsets: list[int], stretch: int = 0, proof: Proof | None = None) -> str:
    """Pack ascending offsets: the one to read again from, the first of each open window, then `stretch` in a row."""
    gaps = [later - earlier for earlier, later in pairwise([0, *offsets])] + [1] * stretch
    packed = b85encode(zlib.compress(msgpack.packb(gaps))).decode()
    return " ".join([_BOOKMARK_VERSION, packed, *map(str, proof or ())])


def read_bookmark(bookmark: str) -> tuple[list[int], Proof | None]:
    """There are no offsets if the commit came from elsewhere, such as a tool that resets offsets."""
    if not bookmark.startswith(f"{_BOOKMARK_VERSION} "):
        return [], None
    _, packed, *proof = bookmark.split(" ")
    offsets = list(accumulate(msgpack.unpackb(zlib.decompress(b85decode(packed)))))
    return offsets, Proof(*map(int, proof)) if proof else None


class Windows(Timetable[_Window]):
    """Those of one partition. Its clock follows the log, so that a backlog does not make anything late."""

    def __init__(self, committed: int = 0, bookmark: str = "") -> None:
        super().__init__()
        offsets, self.proof = read_bookmark(bookmark)
        self.read_from, *first_offsets = offsets or [committed]
        self._committed = committed
        self._to_reopen = set(first_offsets)

    def is_replay(self, offset: int) -> bool:
        return offset < self._committed

    def may_open(self, offset: int) -> bool:
        if self.is_replay(offset):
            return offset in self._to_reopen
        self._to_reopen.clear()
        return True

    def checksum(self) -> int:
        return zlib.crc32(msgpack.packb(self._first_offsets()))

    def surplus(self) -> list[str]:
        """The oldest windows, if some must close early for the rest to fit in memory and in a bookmark."""
        count = len(self.open)
        too_large = count > 1 and self.size > _MAX_OPEN_BYTES
        too_many = count > _ALWAYS_FITS and self._stretch() > _MAX_STRETCH and not self._exact_bookmark(0)
        return list(islice(self.open, count // 20 + 1)) if too_large or too_many else []

    def oldest_needed(self, position: int) -> int:
        return min(position, next((window.first_offset for window in self.open.values()), position))

    def bookmark(self, read_from: int) -> str:
        read_from = self.oldest_needed(read_from)
        if exact := self._exact_bookmark(read_from):
            return exact
        listed = [read_from, *self._first_offsets()[:_ALWAYS_FITS]]
        return write_bookmark(listed, self._stretch(), Proof(self.clock, self.checksum()))

    def _first_offsets(self) -> list[int]:
        return [window.first_offset for window in self.open.values()]

    def _stretch(self) -> int:
        """The offsets from the last window that is always listed to the newest."""
        last_listed = next(islice(self.open.values(), _ALWAYS_FITS - 1, None))
        return next(reversed(self.open.values())).first_offset - last_listed.first_offset

    def _exact_bookmark(self, read_from: int) -> str | None:
        if len(self.open) > _NEVER_FITS:
            return None
        bookmark = write_bookmark([read_from, *self._first_offsets()])
        return bookmark if len(bookmark) <= _MAX_LIST_LENGTH or len(self.open) <= _ALWAYS_FITS else None
