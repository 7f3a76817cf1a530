"""Things that wait, each until its deadline, by a clock that the caller moves."""

import heapq
from dataclasses import dataclass
from typing import Generic, TypeVar


@dataclass(slots=True, kw_only=True)
class Window:
    """A group of records that is gathered until it is whole or time is up."""

    deadline: int  # milliseconds
    first_offset: int = 0  # in the log that it is read from, if there is one
    size: int = 0  # bytes


_Window = TypeVar("_Window", bound=Window)


class Timetable(Generic[_Window]):
    """The open windows, by key, oldest first."""

    def __init__(self) -> None:
        self.open: dict[str, _Window] = {}
        self.clock = 0  # milliseconds
        self.size = 0  # bytes in all
        self._deadlines: list[tuple[int, str]] = []  # a heap; entries that no longer hold are skipped

    def is_replay(self, offset: int) -> bool:
        """Whether an earlier owner handled this record. Without a log, none did."""
        return False

    def may_open(self, offset: int) -> bool:
        return True

    def add(self, key: str, window: _Window) -> None:
        self.open[key] = window
        self.set_deadline(key, window.deadline)

    def set_deadline(self, key: str, deadline: int) -> None:
        self.open[key].deadline = deadline
        heapq.heappush(self._deadlines, (deadline, key))
        if len(self._deadlines) > 2 * len(self.open) + 1000:
            self._deadlines = sorted((window.deadline, key) for key, window in self.open.items())

    def grow(self, window: _Window, size: int) -> None:
        window.size += size
        self.size += size

    def remove(self, key: str) -> _Window:
        window = self.open.pop(key)
        self.size -= window.size
        return window

    def next_deadline(self) -> int | None:
        while self._deadlines:
            deadline, key = self._deadlines[0]
            if key in self.open and self.open[key].deadline == deadline:
                return deadline
            heapq.heappop(self._deadlines)
        return None

    def overdue(self) -> str | None:
        """A window whose deadline the clock has passed."""
        deadline = self.next_deadline()
        return self._deadlines[0][1] if deadline is not None and deadline < self.clock else None
