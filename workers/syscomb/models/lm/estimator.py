"""Trains an n-gram model and writes it as ARPA. The memory budget changes the time taken, never the model."""

import gzip
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, cast

import numpy as np

from syscomb.core.batches import batches
from syscomb.core.errors import SyscombError
from syscomb.core.files import write_atomically
from syscomb.models.lm.arpa import ArpaWriter
from syscomb.models.lm.counting import COUNT, CountedNgrams, count_highest, count_lower
from syscomb.models.lm.sentences import encode_sentences
from syscomb.models.lm.smoothing import OrderSummary, interpolate, read_floats, suffix_probabilities, summarise
from syscomb.models.lm.tables import DiskTable, Workspace
from syscomb.models.lm.vocabulary import BEGIN, END, Vocabulary

Report = Callable[[str, float, float | None], None]  # step, done, total

_MAX_ORDER = 6  # what kenlm is built for
_MAX_WORDS = 2**32 - 1  # counts and row numbers have 32 bits
_MIN_WORKSPACE = 4 << 20
_MAX_READING_BYTES = 256 << 20
_READING_BYTES_PER_CHARACTER = 128  # at worst, each is a word of its own


@dataclass(frozen=True, kw_only=True)
class LmSettings:
    """How a model is trained."""

    order: int = 5
    smoothing: Literal["kneser-ney", "absolute"] = "kneser-ney"
    vocabulary: int | None = None  # words beyond the most frequent so many become <unk>
    cutoffs: tuple[int, ...] = (0,)  # by order, the last one repeating: n-grams seen this often or less are dropped
    memory: int = 4 << 30  # bytes
    memory_taken: int = 0  # the part of `memory` that the caller has used
    temp_dir: Path | None = None

    def __post_init__(self) -> None:
        if not 2 <= self.order <= _MAX_ORDER:
            raise SyscombError(f"kenlm cannot load a model of order {self.order}; choose 2 to {_MAX_ORDER}")
        if len(self.cutoffs) > self.order or list(self.cutoffs) != sorted(self.cutoffs):
            raise SyscombError("give at most one cutoff per order, and none smaller than the one before, as in 0,0,1")

    def cutoff(self, order: int) -> int:
        return self.cutoffs[min(order, len(self.cutoffs)) - 1]


def train_lm(
    sentences: Iterable[str], output: Path, settings: LmSettings, report: Report = lambda *_: None
) -> list[OrderSummary]:
    """Train on sentences whose tokens are separated by spaces. Blank ones are skipped."""
    vocabulary = Vocabulary()
    with write_atomically(output) as stream, Workspace(_spare(settings, vocabulary), settings.temp_dir) as space:
        corpus = _read(sentences, vocabulary, settings, space, report)
        report("Counting", 0, settings.order)
        mapping = vocabulary.restricted(settings.vocabulary, settings.cutoff(1))
        spellings = vocabulary.spellings
        del vocabulary  # its memory goes to the writer
        orders = [count_highest(corpus, mapping, settings.order, settings.cutoff(settings.order), space)]
        corpus.close()
        kneser_ney = settings.smoothing == "kneser-ney"
        for order in range(settings.order - 1, 0, -1):
            report("Counting", len(orders), settings.order)
            orders.insert(0, count_lower(orders[0], len(mapping), settings.cutoff(order), kneser_ney, space))
        summaries = [summarise(ngrams, space) for ngrams in orders]
        if output.suffix == ".gz":  # with no name or time in it, so that the fingerprint depends on the model alone
            stream = cast(IO[bytes], space.enter_context(gzip.GzipFile("", "wb", 1, stream, mtime=0)))
        writer = ArpaWriter(stream, spellings, [summary.ngrams for summary in summaries])
        _smooth_and_write(orders, summaries, writer, space, report)
    return summaries


def _spare(settings: LmSettings, vocabulary: Vocabulary) -> int:
    taken = settings.memory_taken + vocabulary.reserved_bytes
    if settings.memory - taken < _MIN_WORKSPACE:
        raise SyscombError(
            f"a memory budget of {settings.memory >> 20} MiB is too small: this text needs more than "
            f"{(taken + _MIN_WORKSPACE) >> 20} MiB; raise --memory"
        )
    return settings.memory - taken


def _read(
    sentences: Iterable[str], vocabulary: Vocabulary, settings: LmSettings, space: Workspace, report: Report
) -> DiskTable:
    """The padded text as one column of word numbers. The workspace shrinks as the vocabulary grows."""
    corpus = space.table(1)
    opening = b"<s> " * (settings.order - 1)

    def share(sentence: str) -> float:
        return (len(sentence) + settings.order) * _READING_BYTES_PER_CHARACTER / min(space.memory, _MAX_READING_BYTES)

    done = 0
    for batch in batches(sentences, share):
        lines = [opening + line + b" </s> " for line in encode_sentences(batch) if line.strip()]
        corpus.append(vocabulary.add(b"".join(lines).split())[:, None])
        if corpus.size > _MAX_WORDS:
            raise SyscombError("the text has over 4 billion words; train a model on each part, and tune with them all")
        space.memory = _spare(settings, vocabulary)
        done += len(batch)
        report("Reading lines", done, None)
    if not corpus.size:
        raise SyscombError("the training text has no words; give a file with one sentence a line")
    return corpus


def _smooth_and_write(
    orders: list[CountedNgrams], summaries: list[OrderSummary], writer: ArpaWriter, space: Workspace, report: Report
) -> None:
    """An order is written once the next has been smoothed, which gives its back-off weights."""
    probabilities, _ = interpolate(orders[0], summaries[0], None, space)
    for below, ngrams, summary in zip(orders, orders[1:], summaries[1:], strict=False):
        report("Writing", below.order - 1, len(orders))
        lower = suffix_probabilities(below, probabilities, space)
        higher, backoffs = interpolate(ngrams, summary, lower, space)
        _write_order(below, probabilities, backoffs, writer, space)
        for table in below.rows, below.links, probabilities, lower, backoffs:
            table.close()
        probabilities = higher
    report("Writing", len(orders) - 1, len(orders))
    _write_order(orders[-1], probabilities, None, writer, space)
    writer.end()


def _write_order(
    ngrams: CountedNgrams, probabilities: DiskTable, backoffs: DiskTable | None, writer: ArpaWriter, space: Workspace
) -> None:
    writer.begin(ngrams.order)
    done = contexts = 0
    for rows in ngrams.rows.blocks(space.stream_rows):
        last = rows[:, ngrams.order - 1]
        weights = np.ones(len(rows), np.float32)
        if backoffs:
            # The rows that some word follows are the contexts of the next order, and come in the same sequence.
            followed = np.flatnonzero((last != END) & ((rows[:, COUNT] > 0) | (last == BEGIN)))
            weights[followed] = read_floats(backoffs, contexts, len(followed))
            contexts += len(followed)
        values = np.where(last == BEGIN, np.float32(0), read_floats(probabilities, done, len(rows)))
        kept = np.flatnonzero(ngrams.kept(rows))
        writer.write(rows.take(kept, axis=0)[:, : ngrams.order], values[kept], weights[kept])
        done += len(rows)
