"""The table of paths that a search returns."""

from typing import NamedTuple

from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import mix
from syscomb.jit.tables import Float64, Int32, Int64, Record, Table
from syscomb.text.scanner import Tokens


class FoundPath(Record):
    segment: Int32
    first: Int32  # its steps: one token for each of its arcs, END included
    end: Int32
    splices: Int32
    score: Float64
    key: Int64  # hash of its words


class Found(NamedTuple):
    """The paths are by segment, with each segment's best first."""

    paths: Table[FoundPath]
    steps: Array


@inner_kernel
def start_path(found: Found, count: int, segment: int, size: int) -> FoundPath:
    """The record after the `count` accepted paths, with room for its steps after theirs."""
    path = found.paths[count]
    path.first = 0
    for earlier in range(count - 1, -1, -1):
        if found.paths[earlier].segment != found.paths[count - 1].segment:
            break
        path.first = max(path.first, found.paths[earlier].end)
    path.segment, path.end, path.splices, path.score = segment, path.first + size, 0, 0.0
    return path


@inner_kernel
def is_new(found: Found, first: int, count: int, tokens: Tokens) -> bool:
    """Set the key of the path after the `count` accepted ones, and tell whether none from `first` on has its words."""
    path = found.paths[count]
    path.key = 0
    for step in range(path.first, path.end):
        path.key = mix(path.key, tokens[found.steps[step]].key)
    for index in range(first, count):
        if found.paths[index].key == path.key:
            return False
    return True


@inner_kernel
def replace_all(found: Found, first: int, count: int) -> None:
    """Let the path after the `count` accepted ones take the place of those from `first` on."""
    start, path = found.paths[first].first, found.paths[count]
    for step in range(path.end - path.first):
        found.steps[start + step] = found.steps[path.first + step]
    path.first, path.end = start, start + path.end - path.first
    found.paths[first] = path


@inner_kernel
def put_best_first(paths: Table[FoundPath]) -> None:
    """The last record is spare. Of paths that tie but for rounding, the earlier wins."""
    best = 0
    for index in range(len(paths) - 1):
        best = index if paths[index].score > paths[best].score + 1e-9 else best
    paths[-1] = paths[best]
    paths[best] = paths[0]
    paths[0] = paths[-1]
