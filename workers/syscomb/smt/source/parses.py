"""Source sentences as words with dependency parses, and CoNLL-U, the form in which they are read and kept."""

import math
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines

MAX_PARSES = 32
ROOT = -1


class Parse(NamedTuple):
    """One dependency analysis. Several words may hang from ROOT."""

    heads: tuple[int, ...]
    labels: tuple[str, ...]
    score: float = 0.0  # log probability

    def children(self) -> list[list[int]]:
        """Each word's dependents from left to right. The extra last list, at index ROOT, holds the roots."""
        children: list[list[int]] = [[] for _ in range(len(self.heads) + 1)]
        for word, head in enumerate(self.heads):
            children[head].append(word)
        return children

    def families(self) -> dict[int, list[int]]:
        """Each word that has dependents, and ROOT, with itself and its dependents from left to right."""
        children = self.children()
        families = {head: sorted([head, *words]) for head, words in enumerate(children[:ROOT]) if words}
        return families | {ROOT: children[ROOT]}

    def linearised(self, orders: Mapping[int, Sequence[int]]) -> list[int]:
        """The words as they stand when each family takes the order given for it. Subtrees move whole."""
        orders = {**self.families(), **orders}
        words = []
        waiting = [(word, ROOT) for word in reversed(orders[ROOT])]
        while waiting:
            word, head = waiting.pop()
            if word == head or word not in orders:
                words.append(word)
            else:
                waiting.extend((member, word) for member in reversed(orders[word]))
        return words

    def top_down(self) -> list[int]:
        """The words, each after its head. Words on a cycle are left out."""
        children = self.children()
        order = list(children[ROOT])
        for word in order:
            order.extend(children[word])
        return order

    def spans(self) -> list[tuple[int, int]]:
        """The first word of each word's subtree, and the one after its last."""
        spans = [(word, word + 1) for word in range(len(self.heads))]
        for word in reversed(self.top_down()):
            if (head := self.heads[word]) != ROOT:
                spans[head] = min(spans[head][0], spans[word][0]), max(spans[head][1], spans[word][1])
        return spans


class Sentence(NamedTuple):
    """Words as they were written, with their parses, best first. Text that was only split at spaces has none."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    parses: tuple[Parse, ...] = ()

    @property
    def keys(self) -> list[str]:
        """The words as the tables hold them."""
        return [word.lower() for word in self.words]

    def permuted(self, order: Sequence[int]) -> "Sentence":
        """The words in another order, without their parses."""
        return Sentence(tuple(self.words[word] for word in order), tuple(self.tags[word] for word in order))

    def joined(self, start: int, end: int) -> "Sentence":
        """With these words made one, which takes the place in each parse of the highest of them."""
        places = [*range(start), *[start] * (end - start), *range(start + 1, len(self.words)), ROOT]
        parses = []
        for parse in self.parses:
            top = next(word for word in parse.top_down() if start <= word < end)
            kept = [*range(start), top, *range(end, len(self.words))]
            heads, labels = zip(*((places[parse.heads[word]], parse.labels[word]) for word in kept), strict=True)
            parses.append(Parse(heads, labels, parse.score))
        words = (*self.words[:start], "".join(self.words[start:end]), *self.words[end:])
        return Sentence(words, self.tags[: start + 1] + self.tags[end:], tuple(parses))

    def part(self, start: int, end: int) -> "Sentence":
        """A stretch of the sentence. Words whose heads are cut off become roots."""
        parses = tuple(
            Parse(
                tuple(head - start if start <= head < end else ROOT for head in parse.heads[start:end]),
                parse.labels[start:end],
                parse.score,
            )
            for parse in self.parses
        )
        return Sentence(self.words[start:end], self.tags[start:end], parses)


def plain(word: str) -> str:
    """Full-width letters, digits and punctuation as their ASCII twins, with no space inside."""
    return "".join(unicodedata.normalize("NFKC", word).split()) or "_"


def split_at_spaces(text: str) -> Sentence:
    words = tuple(text.split())
    return Sentence(words, ("_",) * len(words))


def is_conllu(path: Path) -> bool:
    return ".conllu" in path.suffixes[-2:]


def format_conllu(sentences: Iterable[Sentence]) -> Iterator[str]:
    for number, sentence in enumerate(sentences, 1):
        for heads, labels, score in sentence.parses or [Parse((), ())]:
            yield f"# sent_id = {number}\n# score = {score:.4f}\n"
            for index, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True)):
                head, label = (heads[index] + 1, labels[index]) if heads else ("_", "_")
                yield f"{index + 1}\t{word}\t_\t_\t{tag}\t_\t{head}\t{label}\t_\t_\n"
            yield "\n"


def read_conllu(path: Path) -> Iterator[Sentence]:
    """Stream a CoNLL-U file. Neighbouring blocks with one `sent_id` are parses of one sentence, best first."""
    for _, group in groupby(_blocks(path), key=lambda block: block[0]):
        (_, _, first), *others = group
        for _, line, other in others:
            if other.words != first.words:
                raise SyscombError(f"{path}: line {line}: the words differ from the last block's; change its sent_id")
        parses = first.parses + tuple(parse for _, _, other in others for parse in other.parses)
        yield first._replace(parses=parses[:MAX_PARSES])


def _blocks(path: Path) -> Iterator[tuple[object, int, Sentence]]:
    """Each block's id, first line and content."""
    for blank, group in groupby(enumerate(read_lines(path), 1), key=lambda item: not item[1].strip()):
        if blank:
            continue
        lines = list(group)
        start = lines[0][0]
        comments: dict[str, str] = {}
        rows: list[list[str]] = []
        for number, line in lines:
            if "\r" in line:
                raise SyscombError(f"{path}: line {number} holds carriage returns; end the lines with line feeds")
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                comments[key.strip()] = value.strip()
            elif len(row := line.split("\t")) < 8:
                raise SyscombError(f"{path}: line {number} is not CoNLL-U; write ten columns with tabs between them")
            elif not any(mark in row[0] for mark in "-."):  # ranges and empty nodes are not words of the tree
                if row[0].strip() != str(len(rows) + 1):
                    raise SyscombError(
                        f"{path}: line {number}: expected word {len(rows) + 1}; "
                        "number the words from 1 and end each sentence with a blank line"
                    )
                rows.append(row)
        try:
            yield comments.get("sent_id", start), start, _sentence(rows, float(comments.get("score", 0)))
        except ValueError:
            raise SyscombError(
                f"{path}: line {start}: the heads do not form a tree, or the score is no number; mend this sentence"
            ) from None


def _sentence(rows: list[list[str]], score: float) -> Sentence:
    words = tuple(sys.intern(row[1]) for row in rows)
    tags = tuple(sys.intern(row[3] if row[4] == "_" else row[4]) for row in rows)
    if all(row[6] == "_" for row in rows):
        return Sentence(words, tags)
    parse = Parse(tuple(int(row[6]) - 1 for row in rows), tuple(sys.intern(row[7]) for row in rows), score)
    if (
        not all(ROOT <= head < len(rows) for head in parse.heads)
        or len(parse.top_down()) < len(rows)
        or not math.isfinite(score)
    ):
        raise ValueError
    return Sentence(words, tags, (parse,))
