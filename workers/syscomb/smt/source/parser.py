"""Segmentation and parsing, by spaCy."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from syscomb.core.errors import SyscombError, missing_extra
from syscomb.smt.source.parses import ROOT, Parse, Sentence, split_at_spaces

NO_PARSER = "none"  # the text has spaces between its words already
_BATCH = 64
_BEAM_WORDS = 300  # a longer text gets one parse, since the beam's time grows with the square of the length


@cache
def load_parser(name: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise missing_extra("parsing with spaCy", "engines") from None
    try:
        pipeline = spacy.load(name, exclude=["ner", "attribute_ruler", "lemmatizer"])
    except (OSError, ImportError):
        raise SyscombError(
            f"the spaCy model {name} cannot be loaded; run `python -m spacy download {name}`, "
            f"or give .conllu files, or split the words yourself and pass --parser {NO_PARSER}"
        ) from None
    if "parser" not in pipeline.pipe_names:
        raise SyscombError(f"the spaCy model {name} has no dependency parser; choose another with --parser")
    return pipeline


def analyse(texts: Sequence[str], parser: str, parses: int = 1) -> list[Sentence]:
    """Split each text into words and give it up to `parses` different parses."""
    if parser == NO_PARSER:
        return [split_at_spaces(text) for text in texts]
    pipeline = load_parser(parser)
    sentences = []
    # spaCy would make a word of any space but a single plain one.
    for doc in pipeline.pipe((" ".join(text.split()) for text in texts), batch_size=_BATCH):
        heads = tuple(ROOT if word.head.i == word.i else word.head.i for word in doc)
        found = [Parse(heads, tuple(word.dep_ for word in doc))] if heads else []
        if parses > 1 and 1 < len(heads) <= _BEAM_WORDS:
            found = _with_alternatives(pipeline, doc, found[0], parses)
        sentences.append(Sentence(tuple(word.text for word in doc), tuple(word.tag_ for word in doc), tuple(found)))
    return sentences


def _with_alternatives(pipeline: Any, parsed: Any, greedy: Parse, count: int) -> list[Parse]:
    """The greedy parse, then the beam's other trees, scored relative to the beam's best."""
    from spacy.tokens import Doc

    # A parsed document would hold the beam to the sentence breaks and arcs that it has.
    doc = Doc(parsed.vocab, words=[word.text for word in parsed], spaces=[bool(word.whitespace_) for word in parsed])
    doc.tensor = parsed.tensor
    parser = pipeline.get_pipe("parser")
    [beam] = parser.beam_parse([doc], beam_width=count, beam_density=1e-4)
    trees = {greedy.heads: greedy}
    ranked = sorted(parser.moves.get_beam_parses(beam), reverse=True)
    for probability, arcs in ranked:
        heads, labels = [ROOT] * len(doc), ["ROOT"] * len(doc)
        for head, word, label in arcs:
            if head != word:
                heads[word], labels[word] = head, label.partition("||")[0]
        parse = Parse(tuple(heads), tuple(labels), math.log(max(probability / ranked[0][0], 1e-9)))
        trees.setdefault(parse.heads, parse)
    return list(trees.values())[:count]
