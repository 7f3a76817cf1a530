"""Follows brackets, quotes and tags through each text.

Each token gets a hash of what is open after it and of the markup so far. Two texts can be spliced where these
hashes are equal: the result then nests as they do, and has the markup of the text that it ends with.
"""

import numpy as np

from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, mix
from syscomb.jit.tables import Bool, Int32, Int64, Record, Table, zeroed_table
from syscomb.text.protected import CLOSING_TAG, OPENING_TAG, PLACEHOLDER
from syscomb.text.scanner import END, NO_GAP, PROTECTED, QUOTE, STOP, WORD, Scanned


class Shape(Record):
    """What one text has of markup and paired marks."""

    markup: Int64  # hash of the tags and placeholders, whatever their order; 0 with none
    quotes: Int32  # double quotation marks
    tags_nest: Bool
    brackets_pair: Bool  # quotation marks too
    quotes_match: Bool  # no pair opens curly and closes straight


_OPENERS = tuple(map(ord, "([{（【《〈「『［〔‹«"))
_CLOSERS = tuple(map(ord, ")]}）】》〉」』］〕›»"))
_STRAIGHT, _LEFT, _RIGHT, _LOW = map(ord, '"“”„')
_SINGLES = tuple(map(ord, "'‘’‚"))
_ANY_DOUBLE, _ANY_SINGLE, _RIGHT_SINGLE, _GUILLEMET, _REVERSED_GUILLEMET = map(ord, "\"'’«»")
_COMMA, _STAR, _AMPERSAND = map(ord, ",*&")
_TAG = 1 << 32  # added to a name's hash, to set it apart from characters


def trace_nesting(scanned: Scanned) -> Table[Shape]:
    """Set each token's `nesting`, and return each text's shape."""
    shapes, deepest = zeroed_table(Shape, len(scanned.token_starts) - 1), len(scanned.tokens) + 1
    _trace(scanned, np.empty((deepest, 3), np.int64), np.empty(deepest, np.int64), shapes)
    return shapes


@in_place_kernel
def _trace(scanned: Scanned, stack: Array, tags: Array, shapes: Table[Shape]) -> None:
    """stack: [levels, 3] what closes the level, hash of the stack, its opening character.

    tags: [levels] their names. They have a stack to themselves, since "<b>(</b>)" is sound.
    """
    codes, _, tokens, token_starts, spans = scanned
    stack[0, 0] = stack[0, 1] = stack[0, 2] = span = 0
    for text in range(len(shapes)):
        shape = shapes[text]
        shape.tags_nest = shape.brackets_pair = shape.quotes_match = True
        depth = tag_depth = tag_hash = marks = nesting = 0
        for index in range(token_starts[text], token_starts[text + 1]):
            token = tokens[index]
            if token.flags & PROTECTED:
                kind, name = spans[span, 2], spans[span, 4] + _TAG
                if kind >= PLACEHOLDER:
                    shape.markup += mix(kind, spans[span, 3])
                if kind == PLACEHOLDER:
                    marks += spans[span, 4]  # numbered and unnumbered arguments must not meet
                elif kind == OPENING_TAG:
                    tags[tag_depth] = name
                    tag_hash += mix(tag_depth, name)
                    tag_depth += 1
                elif kind == CLOSING_TAG and tag_depth and tags[tag_depth - 1] == name:
                    tag_depth -= 1
                    tag_hash -= mix(tag_depth, name)
                elif kind == CLOSING_TAG:
                    shape.tags_nest = False
                span += 1
            elif token.flags & (WORD | END | STOP) or codes[token.start] == _COMMA:
                token.nesting = nesting
                continue
            else:
                code = as_int(codes[token.start])
                word_follows = tokens[index + 1].flags & WORD != 0 and tokens[index + 1].gap == NO_GAP
                opens, closes = _role(code, stack[depth, 0], stack[depth, 2], word_follows)
                marks += code == _STAR or (code == _AMPERSAND and word_follows)  # emphasis, or an accelerator
                shape.quotes += token.flags & QUOTE != 0
                if closes and closes == stack[depth, 0]:
                    if closes == _ANY_DOUBLE and (code == _STRAIGHT) != (stack[depth, 2] == _STRAIGHT):
                        shape.quotes_match = False
                    depth -= 1
                elif closes:
                    shape.brackets_pair = False
                elif opens:
                    depth += 1
                    stack[depth, 0], stack[depth, 2] = opens, code
                    stack[depth, 1] = mix(stack[depth - 1, 1], code if opens == _ANY_SINGLE else opens)
            nesting = mix(mix(stack[depth, 1] + tag_hash + marks, shape.markup), shape.quotes) - mix(mix(0, 0), 0)
            token.nesting = nesting
        shape.brackets_pair &= depth == 0
        shape.tags_nest &= tag_depth == 0


@inner_kernel
def _role(code: int, awaited: int, opened_by: int, word_follows: bool) -> tuple[int, int]:
    """The closer that this character asks for and the one that it is, of which at most one is not 0."""
    if code in (_STRAIGHT, _LEFT, _RIGHT, _LOW):
        inside = awaited == _ANY_DOUBLE
        closes = code == _RIGHT or (inside and (code == _STRAIGHT or (code == _LEFT and opened_by == _LOW)))
        return (0, _ANY_DOUBLE) if closes else (_ANY_DOUBLE, 0)
    if code in _SINGLES:
        # Outside a quotation, a mark after a word is an apostrophe.
        if awaited == _ANY_SINGLE:
            return 0, _ANY_SINGLE
        return _ANY_SINGLE if word_follows and code != _RIGHT_SINGLE else 0, 0
    if code in (_GUILLEMET, _REVERSED_GUILLEMET):  # French opens with the one, German with the other
        return (0, code) if code == awaited else (_GUILLEMET + _REVERSED_GUILLEMET - code, 0)
    for index in range(len(_OPENERS)):
        if code == _OPENERS[index]:
            return _CLOSERS[index], 0
        if code == _CLOSERS[index]:
            return 0, code
    return 0, 0
