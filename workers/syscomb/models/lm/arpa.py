"""Writes ARPA text from arrays. Formatting each line in Python would take longer than all the rest of training."""

from collections.abc import Sequence
from typing import IO

import numpy as np
from numpy.typing import NDArray

from syscomb.models.lm.tables import Rows

_LINES = 2048  # formatted at once
_MAX_BYTES = 1 << 17  # gathered at once, at 16 bytes of indices each
_CELL = 11  # "-12.345678" and a separator

_WHOLE = np.array([f"-{number}.".rjust(4) for number in range(100)], "S4").view(np.uint8).reshape(-1, 4)
_DIGITS = np.array([f"{number:03}" for number in range(1000)], "S3").view(np.uint8).reshape(-1, 3)


class ArpaWriter:
    """A line is gathered from pieces of one buffer, which holds every word and then the lines' numbers."""

    def __init__(self, stream: IO[bytes], spellings: bytearray, sizes: Sequence[int]) -> None:
        """`spellings` has each word followed by a space, and `sizes` the number of n-grams of each order."""
        self._stream = stream
        self._buffer = np.frombuffer(spellings + bytes(2 * _LINES * _CELL), np.uint8)
        self._cells_start = len(spellings)
        self._word_starts = np.concatenate([[0], np.flatnonzero(self._buffer == ord(" ")) + 1])
        stream.write(b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % entry for entry in enumerate(sizes, 1)))

    def begin(self, order: int) -> None:
        self._stream.write(b"\n\\%d-grams:\n" % order)

    def end(self) -> None:
        self._stream.write(b"\n\\end\\\n")

    def write(self, words: Rows, probabilities: NDArray[np.float32], backoffs: NDArray[np.float32]) -> None:
        """Neither number is a logarithm yet. A back-off weight of 1 is left out."""
        for start in range(0, len(words), _LINES):
            lines = slice(start, start + _LINES)
            self._write_lines(words[lines], probabilities[lines], backoffs[lines])

    def _write_lines(self, words: Rows, probabilities: NDArray[np.float32], backoffs: NDArray[np.float32]) -> None:
        starts = np.empty((len(words), words.shape[1] + 2), np.int64)  # [lines, pieces], each with its separator
        ends = np.empty_like(starts)
        starts[:, 1:-1], ends[:, 1:-1] = self._word_starts[words], self._word_starts[1:][words]
        starts[:, 0], ends[:, 0] = self._format(probabilities, self._cells_start)
        starts[:, -1], ends[:, -1] = self._format(backoffs, self._cells_start + _LINES * _CELL)
        lengths = ends - starts
        lengths[backoffs == 1, -1] = 0
        self._gather(starts, lengths)

    def _format(self, values: NDArray[np.float32], offset: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Put the logarithms into the buffer, and return where each starts and ends. That of 0 is -99."""
        millionths = np.rint(np.log10(np.clip(values.astype(np.float64), 1e-99, 1)) * -1e6).astype(np.int32)
        whole, thousandths = millionths // 1_000_000, millionths // 1000
        cells = self._buffer[offset : offset + len(values) * _CELL].reshape(-1, _CELL)
        cells[:, :4] = _WHOLE.take(whole, axis=0)
        cells[:, 4:7] = _DIGITS.take(thousandths - whole * 1000, axis=0)
        cells[:, 7:10] = _DIGITS.take(millionths - thousandths * 1000, axis=0)
        starts = offset + _CELL * np.arange(len(values))
        return starts + (whole < 10), starts + _CELL

    def _gather(self, starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> None:
        ends = np.cumsum(lengths).reshape(lengths.shape)  # in the output
        if ends[-1, -1] > _MAX_BYTES and len(starts) > 1:
            half = len(starts) // 2
            self._gather(starts[:half], lengths[:half])
            self._gather(starts[half:], lengths[half:])
            return
        sources = np.repeat((starts + lengths - ends).ravel(), lengths.ravel())
        sources += np.arange(len(sources))
        text = self._buffer.take(sources)
        text[ends[:, [0, -2]] - 1] = ord("\t")
        text[ends[:, -1] - 1] = ord("\n")
        self._stream.write(text.data)
