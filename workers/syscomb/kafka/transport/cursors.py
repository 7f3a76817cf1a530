"""A worker's place in a partition, and how it notices that the log is no longer the one that it read.

A topic can be deleted and made again, or lose its end in a failover. Offsets are then used a second time, so each
commit also holds the broker's time of the newest record handled. No later record can lie before that place.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kafka import KafkaConsumer, TopicPartition


class Mark(NamedTuple):
    position: int  # the next offset to handle
    time: int = 0  # milliseconds; 0 if it is unknown, as on a topic with producers' own timestamps


@dataclass(slots=True)
class Cursor:
    committed: int  # when it was taken over; a commit must never go below this
    position: int
    time: int
    verified: Mark  # as it stood at the last look at the log
    fence: tuple[int, int] | None = None  # a time, and an end offset that was read after it


def commit_metadata(bookmark: str, time: int) -> str:
    return f"{bookmark},{time}"


def parse_commit_metadata(metadata: str) -> tuple[str, int]:
    """The bookmark and the time. A tool that resets offsets writes neither."""
    bookmark, _, time = metadata.partition(",")
    return bookmark, int(time) if time.isdecimal() else 0


def find_breaks(
    probe: KafkaConsumer, marks: Mapping[TopicPartition, Mark], ends: Mapping[TopicPartition, int], timeout_ms: int
) -> dict[TopicPartition, int]:
    """For each log that has been rewritten before its mark, the offset from which it may hold unread records."""
    times = {key: mark.time + 1 for key, mark in marks.items() if mark.time}
    newer = probe.offsets_for_times(times, timeout_ms) if times else {}
    breaks = {}
    for key, mark in marks.items():
        if (first := newer.get(key)) and first.offset < mark.position:
            breaks[key] = first.offset
        elif ends[key] < mark.position:
            breaks[key] = ends[key] if mark.time else 0
    return breaks
