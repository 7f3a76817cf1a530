"""The parts that recipes share. Each is built when first asked for, stored, and from then on only mapped."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.jit import Array
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.smt.align.aligner import Alignment, align
from syscomb.smt.align.links import LinkedCorpus
from syscomb.smt.bitext import Bitext, Text, make_bitext
from syscomb.smt.inputs import Inputs
from syscomb.smt.order.blocks import BlockModel, train_block_model
from syscomb.smt.order.trees import TreeModel, observed_orders, train_tree_model
from syscomb.smt.ragged import Ragged
from syscomb.smt.source.parse_cache import Report
from syscomb.smt.source.parses import Sentence
from syscomb.smt.source.pieces import Splitter, WordCounts, count_words
from syscomb.smt.source.reorder_rules import reorder
from syscomb.smt.store import load_part, read_json, save_part
from syscomb.smt.tables.extract import HIERARCHICAL, PHRASES, TREELETS
from syscomb.smt.tables.table import RuleTable, build_table
from syscomb.smt.target.classes import WordClasses, cluster
from syscomb.smt.target.count_lm import CountModel, train_count_model
from syscomb.smt.target.lms import MAX_LMS, ModelSet, WordModel, fit_mixture, word_scores
from syscomb.smt.target.ngram_table import NgramTable, read_arpa
from syscomb.smt.target.syntax_lm import SyntaxModel, train_syntax_model
from syscomb.text.tokens import lm_sentences

_Part = TypeVar("_Part")
_KINDS = {"phrases": PHRASES, "hierarchical": HIERARCHICAL, "treelets": TREELETS}
_BATCH = 10_000
_SAMPLE = 60_000  # sentences that the order model learns from, at most
_REVERSED_ORDER, _CLASS_ORDER = 4, 5
INPUTS_FILE = "inputs.json"


class View(NamedTuple):
    """A way of preparing the source. Each has its own word alignment."""

    min_count: int  # rarer words are cut into pieces
    reordered: bool = False  # by the syntactic rules

    def __str__(self) -> str:
        return f"{self.min_count}{'-reordered' * self.reordered}"


class Shelf:
    """The folder of shared parts. Without inputs, a missing part is an error."""

    def __init__(self, directory: Path, inputs: Inputs | None = None, report: Report = lambda *_: None) -> None:
        self.folder = directory / "shared"
        self.report = report
        self._inputs = inputs

    @property
    def inputs(self) -> Inputs:
        if self._inputs is None:
            raise SyscombError(f"{self.folder}: a part of the engine is missing; run `syscomb engine train` again")
        return self._inputs

    def part(self, name: str, kind: type[_Part], build: Callable[[], _Part]) -> _Part:
        if not (self.folder / name).exists():
            _ = self.inputs
            self.report(f"Building {name}", 0, None)
            save_part(self.folder / name, build())
        return load_part(self.folder / name, kind)

    def progress(self, name: str) -> Callable[[int, int], None]:
        return partial(self.report, f"Building {name}")

    @cached_property
    def target(self) -> Text:
        def build() -> Text:
            lines = [line for corpus in self.inputs.targets for line in corpus]
            batches = (lm_sentences(lines[start : start + _BATCH]) for start in range(0, len(lines), _BATCH))
            return Text.of(line.split() for batch in batches for line in batch)

        return self.part("target", Text, build)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The training source, unfiltered."""
        cache = self.folder / "parses"
        return [sentence for source in self.inputs.sources for sentence in source.sentences(1, cache, self.report)]

    @cached_property
    def target_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.target.words)}

    def _held_out(self) -> Text:
        return Text.of(line.split() for line in lm_sentences([line for refs in self.inputs.dev_refs for line in refs]))

    def _estimated(self, name: str, order: int, lines: Callable[[], Iterable[str]]) -> NgramTable:
        def build() -> NgramTable:
            arpa = self.folder / f".{name}.arpa"
            try:
                train_lm(
                    lines(), arpa, LmSettings(order=order, cutoffs=(0, 0, 0, 1)[:order], memory=1 << 30), self.report
                )
                return read_arpa(arpa, order, self.progress(name))
            finally:
                arpa.unlink(missing_ok=True)

        return self.part(name, NgramTable, build)

    def given_lm(self, order: int) -> dict[str, WordModel]:
        """The user's model by its feature's name, or nothing if there was none."""
        name = f"given-lm-{order}"
        if not read_json(self.folder / INPUTS_FILE)["has_lm"]:
            return {}
        table = self.part(name, NgramTable, lambda: read_arpa(cast(Path, self.inputs.lm), order, self.progress(name)))
        return {"given-lm": WordModel(table)}

    def parallel_lm(self, order: int) -> WordModel:
        return WordModel(self._estimated(f"parallel-lm-{order}", order, self.target.lines))

    def reversed_lm(self) -> WordModel:
        def lines() -> Iterable[str]:
            return self.target._replace(sentences=self.target.sentences.mirrored()).lines()

        return WordModel(self._estimated("reversed-lm", _REVERSED_ORDER, lines))

    def classes(self) -> WordClasses:
        return self.part("classes", WordClasses, lambda: cluster(self.target))

    def class_lm(self) -> WordModel:
        classes = self.classes().classes.tolist()
        table = self._estimated("class-lm", _CLASS_ORDER, self.target._replace(words=list(map(str, classes))).lines)
        return WordModel(table, dict(zip(self.target.words, classes, strict=True)))

    def count_lm(self) -> CountModel:
        def build() -> CountModel:
            words, sentences = self._held_out()
            ids = np.array([self.target_ids.get(word, len(self.target_ids)) for word in words], np.int32)
            return train_count_model(self.target.sentences, Ragged(ids[sentences.values], sentences.starts))

        return self.part("count-lm", CountModel, build)

    def mixture(self, given: dict[str, WordModel], order: int) -> tuple[list[WordModel], list[float]]:
        """A model for each corpus after the given one, and their shares in the tuning text (Foster and Kuhn 2007)."""

        def components(ends: list[int]) -> list[WordModel]:
            return list(given.values()) + [
                WordModel(self._estimated(f"corpus-{index}-lm-{order}", order, partial(self.target.lines, *bounds)))
                for index, bounds in enumerate(pairwise([0, *ends]), 1)
            ]

        def build() -> _Mixture:
            ends = list(accumulate(map(len, self.inputs.targets)))
            del ends[MAX_LMS - len(given) - 1 : -1]  # the last model takes all the corpora that are left
            words, sentences = self._held_out()
            return _Mixture(
                ends, fit_mixture(10 ** word_scores(ModelSet(components(ends), words).extended(), sentences))
            )

        mixture = self.part(f"mixture-{order}", _Mixture, build)
        return components(mixture.ends), mixture.shares


class _Mixture(NamedTuple):
    ends: list[int]  # of each model's lines
    shares: list[float]


class SourceParts:
    """The parts that depend on how the source is prepared."""

    def __init__(self, shelf: Shelf, view: View) -> None:
        self._shelf, self._view = shelf, view

    @cached_property
    def splitter(self) -> Splitter:
        counts = self._shelf.part("source-words", WordCounts, lambda: count_words(self._shelf.sentences))
        return Splitter(counts, self._view.min_count)

    @cached_property
    def bitext(self) -> Bitext:
        def build() -> Bitext:
            sentences = (self.splitter.split(sentence) for sentence in self._shelf.sentences)
            if self._view.reordered:
                sentences = (sentence.permuted(reorder(sentence)) for sentence in sentences)
            return make_bitext(sentences, self._shelf.target.sentences)

        return self._shelf.part(f"bitext-{self._view}", Bitext, build)

    @cached_property
    def alignment(self) -> Alignment:
        name = f"alignment-{self._view}"
        return self._shelf.part(name, Alignment, lambda: align(self.bitext, self._shelf.progress(name)))

    def aligned(self, aligner: str) -> LinkedCorpus:
        return self.alignment.aligned(self.bitext, aligner)

    def _parsed(self, aligner: str, pairs: Array) -> Iterator[tuple[Sentence, Array]]:
        """These pairs' source sentences and links."""
        links = self.aligned(aligner).links
        for pair, line in zip(pairs.tolist(), self.bitext.lines[pairs].tolist(), strict=True):
            yield self.splitter.split(self._shelf.sentences[line]), links.row(pair)

    def _sample(self) -> Array:
        return np.arange(0, self.bitext.source.size, self.bitext.source.size // _SAMPLE + 1)

    def _in_target_order(self, aligner: str) -> LinkedCorpus:
        """The text with each source sentence as near to the order of its translation as its parse allows."""
        corpus = self.aligned(aligner)
        orders = Ragged.of(
            sentence.parses[0].linearised(observed_orders(sentence.parses[0], links))
            if sentence.parses
            else range(len(sentence.words))
            for sentence, links in self._parsed(aligner, np.arange(corpus.source.size))
        )
        origins = orders.values + orders.starts[orders.owners]
        places = np.empty_like(origins)
        places[origins] = orders.positions
        links = corpus.links.values.copy()
        links[:, 0] = places[orders.starts[corpus.links.owners] + links[:, 0]]
        return corpus._replace(
            source=Ragged(corpus.source.values[origins], orders.starts), links=Ragged(links, corpus.links.starts)
        )

    def table(self, kind: str, aligners: tuple[str, ...], preordered: bool = False) -> RuleTable:
        """A table for pre-ordered input also has the rules of the text in target order."""
        name = f"{kind}-{self._view}-{'-'.join(aligners)}{'-preordered' * preordered}"

        def build() -> RuleTable:
            corpora = [self.aligned(aligner) for aligner in aligners]
            corpora += [self._in_target_order(aligners[0])] if preordered else []
            return build_table(_KINDS[kind], corpora, self.alignment, self._shelf.progress(name))

        return self._shelf.part(name, RuleTable, build)

    def tree_model(self, aligner: str) -> TreeModel:
        name = f"tree-order-{self._view}-{aligner}"
        return self._shelf.part(name, TreeModel, lambda: train_tree_model(self._parsed(aligner, self._sample())))

    def block_model(self, aligner: str) -> BlockModel:
        name, words = f"block-order-{self._view}-{aligner}", len(self._shelf.target.words)
        return self._shelf.part(name, BlockModel, lambda: train_block_model(self.aligned(aligner), words))

    def syntax_lm(self) -> SyntaxModel:
        def build() -> SyntaxModel:
            pairs = np.arange(self.bitext.source.size)
            return train_syntax_model(self._parsed("wdhmm", pairs), self.bitext.target, len(self._shelf.target.words))

        return self._shelf.part(f"syntax-lm-{self._view}", SyntaxModel, build)
