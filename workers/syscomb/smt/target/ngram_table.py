"""An n-gram model that kernels can query: one array, in which every n-gram is a state of an automaton."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.jit import Array, inner_kernel, kernel
from syscomb.jit.bits import as_int

EMPTY = 0  # the slot of the empty context. A word's id is the slot of its unigram; longer n-grams are hashed.
_ENTRY = np.dtype(
    [
        ("context", np.int32),  # slot of the n-gram without its last word; -1 marks a free slot
        ("word", np.int32),
        ("score", np.float32),  # log10
        ("state", np.int32),  # slot of the longest suffix that can affect the next word
        ("backoff", np.float32),
        ("shorter", np.int32),  # slot of the longest proper suffix
    ]
)
_LOAD = 0.6
_BATCH = 200_000
_UNKNOWN_SCORE = -100.0  # as in kenlm, for a model without <unk>


class NgramTable(NamedTuple):
    entries: Array
    words: list[str]  # word i has the id i + 1
    order: int

    def ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words, 1)}


@inner_kernel
def _slot(entries: Array, context: int, word: int) -> int:
    """Where this n-gram is, or the free slot where it would be."""
    if context == EMPTY:
        return as_int(word)
    first = as_int(entries[EMPTY].word)  # of the hashed slots
    mixed = (as_int(context) * 0x9E3779B1 + word) * 0x2545F4914F6CDD1D
    slot = first + ((mixed >> 32 & 0xFFFFFFFF) * (len(entries) - first) >> 32)
    while entries[slot].context >= 0 and (entries[slot].context != context or entries[slot].word != word):
        slot = slot + 1 if slot + 1 < len(entries) else first
    return slot


@inner_kernel
def step(entries: Array, state: int, word: int) -> tuple[float, int]:
    """The log10 probability of a word, and the next state."""
    backed_off = 0.0
    while True:
        entry = entries[_slot(entries, state, word)]
        if entry.context >= 0:
            return backed_off + entry.score, entry.state
        backed_off += entries[state].backoff
        state = entries[state].shorter


@kernel
def _insert(entries: Array, ngrams: Array, weights: Array) -> bool:
    """Add n-grams [n, order] with their weights [n, 2]. All lower orders are there. False if a context is missing."""
    for row in range(len(ngrams)):
        context = as_int(EMPTY)
        for word in ngrams[row, :-1]:
            context = _slot(entries, context, word)
            if entries[context].context < 0:
                return False
        word, shorter, suffix = ngrams[row, -1], as_int(EMPTY), context
        while suffix != EMPTY:
            suffix = entries[suffix].shorter
            shorter = _slot(entries, suffix, word)
            if entries[shorter].context >= 0:
                break
        slot = _slot(entries, context, word)
        entry = entries[slot]
        entry.context, entry.word, entry.shorter = context, word, shorter
        entry.score, entry.backoff = weights[row, 0], weights[row, 1]
        entry.state = slot if entry.backoff else -1
        entries[context].state = context
    return True


def read_header(path: Path, lines: Iterator[str]) -> list[int]:
    """The number of n-grams of each order. Leaves `lines` at the first unigram."""
    counts = []
    try:
        for line in islice(lines, 100):
            if line.startswith("ngram "):
                counts.append(int(line.partition("=")[2]))
            elif line.strip() == "\\1-grams:" and counts:
                return counts
    except (SyscombError, ValueError):
        if not path.is_file():
            raise
    raise SyscombError(f"{path}: is not an ARPA file, which the engines need; make one with `syscomb lm train`")


def read_arpa(path: Path, max_order: int, report: Callable[[int, int], None] = lambda *_: None) -> NgramTable:
    """Build the table, leaving out n-grams above `max_order`."""
    lines = read_lines(path)
    counts = read_header(path, lines)[:max_order]
    first_hashed = counts[0] + 2  # with room for <unk>
    entries = np.zeros(first_hashed + int(sum(counts[1:]) / _LOAD) + 1, _ENTRY)
    entries["context"] = -1
    entries["word"][EMPTY] = first_hashed
    ids: dict[str, int] = {}
    rows = (line.split() for line in lines if line.strip() and line[0] != "\\")
    try:
        for order, count in enumerate(counts, 1):
            for done in range(0, count, _BATCH):
                report(sum(counts[: order - 1]) + done, sum(counts))
                ngrams, size = [], min(_BATCH, count - done)
                weights: list[str] = []
                for row in islice(rows, size):
                    if order == 1:
                        ids[row[1]] = len(ids) + 1
                    ngrams += [ids[word] for word in row[1 : order + 1]]
                    weights += row[0], row[order + 1] if order < len(counts) and len(row) > order + 1 else "0"
                values = np.array(weights, np.float32).reshape(size, 2)
                if not _insert(entries, np.array(ngrams, np.int32).reshape(size, order), values):
                    raise ValueError
        if not ids.keys() >= {"<s>", "</s>"}:
            raise ValueError
    except (KeyError, IndexError, ValueError):
        raise SyscombError(f"{path}: the ARPA file is cut short or damaged; copy or train it again") from None
    if "<unk>" not in ids:
        ids["<unk>"] = len(ids) + 1
        _insert(entries, np.array([[len(ids)]], np.int32), np.array([[_UNKNOWN_SCORE, 0]], np.float32))
    states = entries["state"]
    while len(open_ended := np.flatnonzero(states < 0)):
        states[open_ended] = states[entries["shorter"][open_ended]]
    return NgramTable(entries, list(ids), len(counts))
