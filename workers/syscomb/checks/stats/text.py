"""Collects one text's stats, token by token."""

from typing import NamedTuple

from syscomb.checks.stats import signs as sign
from syscomb.checks.stats.amounts import Amount, Characters, read_amount
from syscomb.checks.stats.record import (
    MINUS_SIGNS,
    OPENING_BRACKETS,
    SHORTEST_FILE_NAME,
    SHORTEST_LEFTOVER,
    BatchStats,
    TextStats,
)
from syscomb.checks.stats.units import Affixes
from syscomb.checks.stats.words import (
    ANY_LANGUAGE,
    ENDS_REFUSAL,
    NOTICE_WORD,
    ODD_WORD,
    REFUSAL,
    FrequentWords,
    phrase_key,
)
from syscomb.jit import Array, inlined, inner_kernel
from syscomb.jit.bits import as_int, find_cell, lowest_bit, mix, unsigned, without_lowest
from syscomb.jit.tables import Table
from syscomb.text.scanner import (
    CAPITAL,
    INITIAL,
    MARKUP,
    NO_GAP,
    NUMBER,
    PLAIN_GAP,
    PROTECTED,
    UNSPACED,
    WORD,
    Scanned,
    Tokens,
)

_LINE_FEED, _SPACE, _HYPHEN, _UNDERSCORE, _BRACKET, _SMALL_A, _SMALL_Z = map(ord, "\n -_[az")
_COLON, _STOP, _SMALL_M, _SMALL_P = map(ord, ":.mp")
_MONTH_SIGNS = (ord("月"), ord("월"))
_BEFORE_LINKS = (ord("!"), ord("]"))
_SIGNS_OF_LITERALS = sign.PERCENT | sign.AMPERSAND


class Lookups(NamedTuple):
    text: Characters
    vocabulary: FrequentWords
    dates: FrequentWords  # the names of months and weekdays
    target: int  # the language's bit
    source_keys: Array  # room for a hash set of one source's words
    rivals: Array  # [languages] room for counts


@inner_kernel
def collect_text_stats(
    scanned: Scanned, text: int, lookups: Lookups, source_keys: Array, names: Affixes, into: BatchStats
) -> bool:
    """Fill in its record. False if the table of signs lacks one of its characters."""
    codes, signs_of, _ = lookups.text
    stats, tokens = into.text_stats[text], scanned.tokens
    first, end = scanned.token_starts[text], scanned.token_starts[text + 1]
    for language in range(len(lookups.rivals)):
        lookups.rivals[language] = 0
    stats.signs = sign.SEEN
    seen = signs_of[_SPACE] & sign.SEEN
    run = last_word_size = 0
    stats.spaced_edge = tokens[first].gap != NO_GAP or tokens[end - 1].gap != NO_GAP
    if end - first > 1:
        stats.first_code, stats.last_code = codes[tokens[first].start], codes[tokens[end - 2].end - 1]
    for index in range(first, end):
        token = tokens[index]
        size, starts_line = token.end - token.start, index == first
        if token.gap != PLAIN_GAP and token.gap != NO_GAP:
            starts_line = True
            for at in range(tokens[index - 1].end if index > first else scanned.text_starts[text], token.start):
                stats.breaks += codes[at] == _LINE_FEED
                seen &= signs_of[codes[at]]
        signs = length = 0
        for at in range(token.start, token.end):
            each = signs_of[unsigned(codes[unsigned(at)])]
            signs, seen = signs | each, seen & each
            length += each >> sign.LENGTH_SHIFT
        stats.length += length
        stats.signs |= signs & _SIGNS_OF_LITERALS if token.flags & PROTECTED and token.flags & WORD else signs
        stats.emoji += token.key if signs & sign.EMOJI else 0
        if signs & sign.DIGIT and (not token.flags & PROTECTED or (size == 2 and signs & sign.PERCENT)):  # Turkish %5
            _read_amounts(scanned, index, index > first, lookups.text, names, stats, into.amounts)
        if token.flags & MARKUP:
            stats.markup = mix(stats.markup, token.key)
        elif token.flags & PROTECTED:
            stats.literals += token.key
        elif not token.flags & WORD:
            if size == 1 and codes[token.start] in MINUS_SIGNS and signs_of[codes[token.end]] & sign.DIGIT:
                stats.minus_signs += 1
            if size == 2 and codes[token.start] == _HYPHEN:
                stats.has_switch |= signs_of[codes[token.end]] & sign.LATIN != 0
            if size == 1:
                stats.has_parameter |= codes[token.start] == _COLON and signs_of[codes[token.end]] & sign.LATIN != 0
                stats.brackets += codes[token.start] in OPENING_BRACKETS
            stats.commas += signs & sign.COMMA != 0
            stats.has_markdown |= codes[token.start] in _BEFORE_LINKS and codes[token.end] == _BRACKET
            stats.has_markdown |= signs & (sign.STAR | starts_line * (sign.HASH | sign.ANGLE)) != 0
        else:
            kept = source_keys[find_cell(source_keys, token.key)] != 0
            camel_case = token.flags & CAPITAL != 0 and _SMALL_A <= codes[token.start] <= _SMALL_Z
            if camel_case or signs & (sign.DIGIT | sign.UNDERSCORE | sign.DOT):
                stats.has_markdown |= codes[token.start] == _UNDERSCORE
                stats.has_odd_word |= signs & sign.LETTER_U != 0 and signs & sign.DIGIT != 0 and not kept
                stats.kept_identifiers += token.key if kept and _may_be_identifier(token.flags, signs, size) else 0
            plain = not token.flags & CAPITAL
            if token.flags & INITIAL:
                # A stop after one letter, or before a small one, is part of an abbreviation.
                goes_on = signs & sign.LATIN != 0 and (plain or last_word_size == 1)
                stats.sentences += not (goes_on and stats.sentences > 0)
            last_word_size = size
            if not token.flags & NUMBER:
                run = run + plain if kept and not token.flags & UNSPACED else 0
                stats.kept_run = max(stats.kept_run, run)
                _note_word(tokens, index, signs, kept, lookups, stats)
    return seen != 0


@inner_kernel
def _may_be_identifier(flags: int, signs: int, size: int) -> bool:
    if flags & (NUMBER | CAPITAL) == NUMBER or signs & sign.HASH or not signs & sign.LATIN:  # 5km, #top10
        return False
    return size >= SHORTEST_FILE_NAME or signs & (sign.DIGIT | sign.UNDERSCORE) != 0


@inlined
def _note_word(tokens: Tokens, index: int, signs: int, kept: bool, lookups: Lookups, stats: TextStats) -> None:
    (keys, bits_of), token, rivals = lookups.vocabulary, tokens[index], lookups.rivals
    stats.scripts |= signs & sign.ANY_SCRIPT
    stats.wording = mix(stats.wording, token.key)
    stats.unpaired ^= token.key
    stats.dates |= lookups.dates.bits[find_cell(lookups.dates.keys, token.key)]
    stats.words += 1
    stats.kept_words += kept
    stats.not_latin += signs & sign.NOT_LATIN != 0
    stats.plain_words += not token.flags & CAPITAL
    if signs & sign.LATIN and not token.flags & CAPITAL:
        stats.new_latin += not kept
        if kept and token.end - token.start >= SHORTEST_LEFTOVER and not signs & (sign.HASH | sign.DOT | sign.DIGIT):
            stats.kept_latin += 1
            stats.kept_accented += signs & sign.ACCENT != 0
    bits = bits_of[find_cell(keys, token.key)]
    stats.has_odd_word |= bits & ODD_WORD != 0
    stats.has_notice_word |= bits & NOTICE_WORD != 0
    if bits & ENDS_REFUSAL:
        key = token.key
        for back in range(1, min(index + 1, 3)):
            key = phrase_key(tokens[index - back].key, key)
            stats.has_refusal |= bits_of[find_cell(keys, key)] & REFUSAL != 0
    stats.own_words += bits & lookups.target != 0
    others = 0 if bits & lookups.target else bits & ANY_LANGUAGE
    while others:
        language = lowest_bit(others)
        rivals[language] += 1
        if rivals[language] > stats.rival_words:
            stats.rival_words, stats.rivals = rivals[language], 0
        stats.rivals |= as_int(rivals[language] == stats.rival_words) << language
        others = without_lowest(others)


@inner_kernel
def _read_amounts(
    scanned: Scanned,
    index: int,
    has_previous: bool,
    text: Characters,
    names: Affixes,
    stats: TextStats,
    into: Table[Amount],
) -> None:
    token, previous = scanned.tokens[index], scanned.tokens[index - 1]
    before = previous.start if has_previous and previous.end - previous.start <= 3 else -1
    at, in_name = as_int(token.start), False
    while at < token.end:
        signs = text.signs[text.codes[at]]
        if signs & sign.DIGIT:
            amount = into[stats.end_amount]
            read_amount(text, at, token.end, before, names, amount)
            amount.in_name = in_name
            stats.end_amount += 1
            at = as_int(amount.digits_end)
            if amount.small and text.codes[at] in _MONTH_SIGNS:
                stats.dates |= 1 << (10 if amount.power else amount.digits)
            stats.has_clock |= _goes_on_as_time(text, at)
        else:
            in_name |= signs & (sign.ANY_SCRIPT | sign.UNDERSCORE) != 0 and not token.flags & NUMBER
            at += 1


@inner_kernel
def _goes_on_as_time(text: Characters, at: int) -> bool:
    """Whether the digits that end here are an hour before its minutes, or before a.m. or p.m."""
    codes, signs, folded = text
    if codes[at] == _COLON:
        return signs[codes[at + 1]] & sign.DIGIT != 0
    at += signs[codes[at]] & sign.GROUPING != 0
    return folded[codes[at]] in (_SMALL_A, _SMALL_P) and folded[codes[at + 1]] in (_SMALL_M, _STOP)
