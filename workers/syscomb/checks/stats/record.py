"""What is counted and noted of one text."""

from typing import NamedTuple

from syscomb.checks.stats.amounts import Amount
from syscomb.jit.tables import Bool, Int32, Int64, Record, Table

SHORTEST_LEFTOVER = 5  # letters; shorter Latin words are units, formats and commands: km, pdf, http
OPENING_BRACKETS = tuple(map(ord, "([（【［"))
MINUS_SIGNS = tuple(map(ord, "-−–"))
SHORTEST_FILE_NAME = 5  # shorter words with a stop in them are abbreviations


class TextStats(Record):
    """Words are those outside protected spans, and not numbers. A plain one has no capital."""

    signs: Int64  # of all characters outside literal spans, such as URLs
    scripts: Int64  # of the words
    wording: Int64  # hash of the words, in order
    markup: Int64  # hash of the tags and placeholders, in order
    literals: Int64  # these two are hashes in any order
    emoji: Int64
    rivals: Int64  # a bit for each language that has `rival_words`
    unpaired: Int64  # hash of the words that occur an odd number of times
    dates: Int64  # a bit for each month and weekday that it names
    first_code: Int32  # these two are code points, space aside
    last_code: Int32
    length: Int32  # in quarters of a Latin letter
    words: Int32
    plain_words: Int32
    not_latin: Int32  # words
    own_words: Int32  # frequent in the target language
    rival_words: Int32  # frequent not in that, but in the one other language that has most
    sentences: Int32
    commas: Int32
    breaks: Int32
    brackets: Int32  # opening ones
    minus_signs: Int32  # those directly before a digit
    first_amount: Int32
    end_amount: Int32
    spaced_edge: Bool
    has_refusal: Bool  # the end of such a phrase
    has_odd_word: Bool  # "unk", "inst", a word for translation, or one that may hold an escaped character
    has_notice_word: Bool  # one that services' notices have
    has_clock: Bool  # 7:40 or 7 pm
    has_parameter: Bool  # a colon directly before a Latin letter
    has_switch: Bool  # two hyphens before a letter
    has_markdown: Bool  # a character that may be one of its light marks

    # Against the source. A source is compared with itself.
    kept_identifiers: Int64  # hash of the words that it has and that may be identifiers, in any order
    kept_words: Int32
    new_latin: Int32  # plain Latin words that it lacks
    kept_latin: Int32  # long plain Latin words that it has
    kept_accented: Int32  # those of them with a letter beyond a to z
    kept_run: Int32  # the most plain words in a stretch of words that it has
    lost_amounts: Int32
    added_amounts: Int32
    serious_amounts: Int32  # of both, those that are worth a finding by themselves


class BatchStats(NamedTuple):
    text_stats: Table[TextStats]  # [texts + 1] the last is empty, and stands for a missing source
    amounts: Table[Amount]
