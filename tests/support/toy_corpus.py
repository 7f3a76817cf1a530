"""A made-up Chinese-English corpus with parses, from a grammar whose two sides differ in word order."""

import random

from syscomb.smt.source.parses import ROOT, Parse, Sentence, format_conllu

PEOPLE = {"老师": "teachers", "医生": "doctors", "农民": "farmers", "学生": "students", "工人": "workers"}
VERBS = {"买": "buy", "卖": "sell", "喜欢": "like", "寻找": "seek", "画": "paint"}
THINGS = {"苹果": "apples", "汽车": "cars", "房子": "houses", "书": "books", "电脑": "computers", "花": "flowers"}
QUALITIES = {"新": "new", "红": "red", "便宜": "cheap"}
PLACES = {"巴黎": "Paris", "伦敦": "London", "东京": "Tokyo", "开罗": "Cairo"}


def parsed(text):
    """From words written as word/tag/head/label, with heads counted from 0 and -1 for a root."""
    words, tags, heads, labels = zip(*(word.split("/") for word in text.split()), strict=True)
    return Sentence(words, tags, (Parse(tuple(map(int, heads)), labels),))


def make_pair(chance):
    """Who, perhaps where, does what to which things, perhaps with a relative clause."""
    rows = []  # word, tag, the role of its head, label, its own role

    def add(lexicon, *row):
        word = chance.choice(list(lexicon))
        rows.append((word, *row))
        return lexicon[word]

    english = [add(PEOPLE, "NN", "verb", "nsubj", "").capitalize()]
    place, clause = [], []
    if chance.random() < 0.5:
        place = [add({"在": "in"}, "P", "place", "case", ""), add(PLACES, "NR", "verb", "nmod:prep", "place")]
    english.append(add(VERBS, "VV", None, "ROOT", "verb"))
    if chance.random() < 0.4:
        clause = [add(PEOPLE, "NN", "clause", "nsubj", ""), add(VERBS, "VV", "object", "acl", "clause")]
        clause.insert(0, add({"的": "that"}, "DEC", "clause", "mark", ""))
    if chance.random() < 0.4:
        english.append(add(QUALITIES, "JJ", "object", "amod", ""))
    english.append(add(THINGS, "NN", "verb", "dobj", "object"))
    stop = add({"。": "."}, "PU", "verb", "punct", "")
    words, tags, heads, labels, roles = zip(*rows, strict=True)
    parse = Parse(tuple(roles.index(head) if head else ROOT for head in heads), labels)
    return Sentence(words, tags, (parse,)), " ".join(english + clause + place) + stop


def make_pairs(count, seed):
    chance = random.Random(seed)
    return [make_pair(chance) for _ in range(count)]


def write_pairs(stem, count, seed):
    """Write STEM.conllu, STEM.zh with spaces between the words, and STEM.en."""
    sentences, english = zip(*make_pairs(count, seed), strict=True)
    stem.with_suffix(".conllu").write_text("".join(format_conllu(sentences)), "utf-8")
    stem.with_suffix(".zh").write_text("".join(" ".join(sentence.words) + "\n" for sentence in sentences), "utf-8")
    stem.with_suffix(".en").write_text("\n".join(english) + "\n", "utf-8")
