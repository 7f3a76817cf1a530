"""The IHMM's semantic term: two words are alike if they translate the same words of the source."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from syscomb.combiner.network.emissions import Similarities, pair_key
from syscomb.combiner.network.tables import Hypotheses, Segments
from syscomb.combiner.words.pooling import scan_pooled
from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.records import Segment
from syscomb.jit import Array, kernel
from syscomb.jit.bits import find_cell, table_size
from syscomb.text.scanner import Scanned
from syscomb.text.tokens import lm_sentences

_HEADER = "#syscomb-lexicon\t1"
_LONGEST_WORD = 6  # tokens: a source word in a script without spaces is several


class Lexicon:
    def __init__(self, entries: Sequence[tuple[str, str, float, float]]) -> None:
        """entries: source word, target word, p(target | source), p(source | target)."""
        targets = scan_pooled([target for _, target, _, _ in entries])
        self._keys = targets.tokens["key"][targets.token_starts[:-1]]
        self._forward, self._backward = (np.array([entry[column] for entry in entries]) for column in (2, 3))
        self._entries_of: dict[str, list[int]] = defaultdict(list)
        for index, source in enumerate(lm_sentences([source for source, _, _, _ in entries])):
            self._entries_of[source].append(index)

    def similarities(
        self, segments: Sequence[Segment], scanned: Scanned, table: Segments, hyps: Hypotheses
    ) -> Similarities:
        """For words a and b of one segment, the sum over its source words f of p(f | a) p(b | f)."""
        groups: list[tuple[int, int, int]] = []  # segment, and the range in `links` of one source word's entries
        links: list[int] = []
        for number, sentence in enumerate(lm_sentences([segment.source or "" for segment in segments])):
            hypotheses = hyps[table[number]["first_hyp"] : table[number]["end_hyp"]]
            written = {key for hyp in hypotheses for key in scanned.tokens["key"][hyp["first"] : hyp["end"]].tolist()}
            tokens = sentence.split()
            runs = (tokens[at : at + size] for at in range(len(tokens)) for size in range(1, _LONGEST_WORD + 1))
            for word in dict.fromkeys(map(" ".join, runs)):
                found = [entry for entry in self._entries_of.get(word, ()) if self._keys[entry] in written]
                if len(found) > 1:
                    groups.append((number, len(links), len(links) + len(found)))
                    links += found
        size = table_size(sum((end - first) ** 2 for _, first, end in groups))
        similar = Similarities(np.zeros(size, np.int64), np.zeros(size, np.float32))
        columns = self._keys[links], self._forward[links], self._backward[links]
        _add_pairs(np.array(groups, np.int64).reshape(-1, 3), *columns, similar)
        return similar


@kernel
def _add_pairs(groups: Array, keys: Array, forward: Array, backward: Array, similar: Similarities) -> None:
    for segment, first, end in groups:
        for in_slot in range(first, end):
            for word in range(first, end):
                key = pair_key(segment, keys[in_slot], keys[word])
                cell = find_cell(similar.keys, key)
                similar.keys[cell] = key
                similar.values[cell] = min(1.0, similar.values[cell] + backward[in_slot] * forward[word])


def load_lexicon(path: Path) -> Lexicon:
    return _load(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _load(path: Path, _changed: int) -> Lexicon:
    lines = read_lines(path)
    if next(lines, "").rstrip() != _HEADER:
        raise SyscombError(f"{path}: is no lexicon of version 1; take lexicon.tsv from `syscomb engine train`")
    entries = []
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        try:
            source, target, forward, backward = line.split("\t")
            if not (0 <= float(forward) <= 1 and 0 <= float(backward) <= 1):
                raise ValueError
        except ValueError:
            raise SyscombError(f"{path}: line {number} is not two words and two probabilities, with tabs") from None
        entries.append((source, target, float(forward), float(backward)))
    return Lexicon(entries)
