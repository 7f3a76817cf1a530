"""A program that answers each line with one line, kept running, and started again if it hangs or dies.

Nothing in a line says what it answers. So a marker, a line with a random number, follows each text, and a line is
taken for the answer only if it stands alone between the answers to two markers.
"""

import os
import pty
import secrets
import select
import signal
import subprocess
import time
import tty
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from syscomb.core.errors import SyscombError
from syscomb.core.limits import MAX_SEGMENT_BYTES

_SHELL_COULD_NOT_RUN = 2, 126, 127  # bad syntax, not executable, not found
_START_SECONDS = 0.3
_ATTEMPTS = 3  # for a line whose answer comes with other lines
_MOST_MARKERS = 32  # sent to learn how the program answers one
_MOST_STRAY_LINES = 10_000
_SAME_ANSWERS = 3  # in a row, from a program that does not keep the marker's number


class MarkerError(SyscombError):
    """The program has never answered a marker in a way that can be recognised."""


class _Process:
    def __init__(self, command: str, folder: Path | None) -> None:
        # Most programs hold their output back when it goes to a pipe, but not when it goes to a terminal.
        self._output, terminal = pty.openpty()
        tty.setraw(terminal)
        reading, self._input = os.pipe()
        self.child = subprocess.Popen(
            command, shell=True, stdin=reading, stdout=terminal, cwd=folder, start_new_session=True
        )
        os.close(reading)
        os.close(terminal)
        os.set_blocking(self._input, False)
        self._unread = b""

    def has_written(self) -> bool:
        """Whether there is something to read, or it has ended."""
        return bool(self._unread or select.select([self._output], [], [], 0)[0])

    def exchange(self, line: bytes, timeout: float) -> bytes:
        """Write `line`, which may be empty, and read the next one."""
        give_up = time.monotonic() + timeout
        while line or b"\n" not in self._unread:
            left = max(0, give_up - time.monotonic())
            readable, writable, _ = select.select([self._output], [self._input] if line else [], [], left)
            if not left:
                raise SyscombError(f"the command gave no line within {timeout:g} s")
            try:
                if writable:
                    line = line[os.write(self._input, line) :]
                if readable:
                    self._unread += os.read(self._output, 65536) or _ended()
            except OSError:  # Linux reports the end of a terminal as an error
                _ended()
            if len(self._unread) > MAX_SEGMENT_BYTES:
                raise SyscombError(f"the command wrote a line of over {MAX_SEGMENT_BYTES // 1024} KiB")
        reply, _, self._unread = self._unread.partition(b"\n")
        return reply

    def close(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.child.pid, signal.SIGKILL)  # the shell and all that it started
        self.child.wait()
        os.close(self._input)
        os.close(self._output)


def _ended() -> NoReturn:
    raise SyscombError("the command ended before it answered")


class _Marker:
    """Making one reads past all that the process has written, or still owes, such as a banner."""

    def __init__(self, process: _Process, timeout: float) -> None:
        self._number = str(10**7 + secrets.randbelow(9 * 10**7))
        self.line = f"{self._number}\n".encode()
        self._usual_answer: bytes | None = None
        sent, lines = 0, list[bytes]()
        while sent < _MOST_MARKERS and len(lines) < _MOST_STRAY_LINES:
            # With nothing to read, the last line may have been a banner or an answer. Another marker shows which.
            sends = not sent or not process.has_written()
            lines.append(process.exchange(self.line if sends else b"", timeout))
            sent += sends
            if self.is_answered_by(lines[-1]):
                break
            if sent >= _SAME_ANSWERS and len(set(lines[-_SAME_ANSWERS:])) == 1:
                self._usual_answer = lines[-1]
                break
        else:
            raise SyscombError("the command answers the same line differently each time")
        owed = sent - sum(map(self.is_answered_by, lines[-sent:]))
        for _ in range(_MOST_STRAY_LINES):
            if not owed:
                return
            # A usual answer may have been mistaken, so it is not waited for. The next marker will tell.
            owed -= self.is_in(process.exchange(b"", timeout)) or self._usual_answer is not None
        raise SyscombError("the command must write exactly one line for each that it reads")

    def is_answered_by(self, line: bytes) -> bool:
        return self.is_in(line) or line == self._usual_answer

    def is_in(self, line: bytes) -> bool:
        """A translator may group the digits, or write them in another script."""
        return self._number in "".join(str(int(char)) for char in line.decode(errors="ignore") if char.isdecimal())


class LineCommand:
    """`timeout` is in seconds for each line."""

    def __init__(self, command: str, timeout: float, folder: Path | None = None) -> None:
        self._start: Callable[[], _Process] = partial(_Process, command, folder)
        self._timeout = timeout
        self._process: _Process | None = self._start()
        self._marker: _Marker | None = None  # only while every line of the process is accounted for
        self._takes_markers = False
        with suppress(subprocess.TimeoutExpired):
            if (status := self._process.child.wait(_START_SECONDS)) in _SHELL_COULD_NOT_RUN:
                self.close()
                raise SyscombError(f"{command}: ended at once with status {status}; check the command")

    def translate(self, lines: Sequence[str]) -> list[str]:
        """No line is blank, or holds a line end."""
        return list(map(self._translate_line, lines))

    def close(self) -> None:
        process, self._process, self._marker = self._process, None, None
        if process:
            process.close()

    def _translate_line(self, line: str) -> str:
        try:
            for _ in range(_ATTEMPTS):
                if (reply := self._ask(line.encode() + b"\n")) is not None:
                    return reply.decode().rstrip("\r")
            raise SyscombError("the command must write exactly one line for each that it reads")
        except UnicodeDecodeError:
            raise SyscombError("the command must write UTF-8") from None
        except SyscombError as error:
            self.close()
            raise (error if self._takes_markers else MarkerError(str(error))) from None

    def _ask(self, line: bytes) -> bytes | None:
        """None if other lines came with the answer."""
        if self._process and self._process.child.poll() is not None:
            self.close()
        process = self._process = self._process or self._start()
        if not self._marker or process.has_written():
            self._marker, self._takes_markers = _Marker(process, self._timeout), True
        marker, self._marker = self._marker, None
        reply = process.exchange(line, self._timeout)
        if not marker.is_answered_by(process.exchange(marker.line, self._timeout)) or marker.is_in(reply):
            return None
        self._marker = marker
        return reply
