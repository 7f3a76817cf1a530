"""Rules that put Chinese into English order, after Wang, Collins and Koehn (2007), stated on dependencies.

Tags are the Penn Chinese Treebank's. Labels may be Stanford's Chinese dependencies or Universal Dependencies.
"""

from syscomb.smt.source.parses import ROOT, Sentence

_VERB_TAGS = {"VV", "VA", "VC", "VE"}
_NOUN_TAGS = {"NN", "NR", "NT", "PN"}
_VERB_ADJUNCTS = {"nmod:prep", "advmod:loc", "advcl:loc", "nmod:tmod", "obl", "obl:tmod"}
_STAYS_WITH_VERB = {"dobj", "obj", "iobj", "aux:asp", "advmod:rcomp", "compound:vc", "compound:vv", "nmod:range"}
_RELATIVE_MARKERS = {"的", "之"}


def reorder(sentence: Sentence) -> list[int]:
    """The sentence's words in their new order."""
    if not sentence.parses:
        return list(range(len(sentence.words)))
    parse = sentence.parses[0]
    families = parse.families()
    orders = {}
    for head, family in families.items():
        if head == ROOT:
            continue
        if sentence.tags[head] in _VERB_TAGS:
            family = _adjuncts_after_verb(sentence, head, family)
        elif sentence.tags[head] in _NOUN_TAGS:
            family = _modifiers_after_noun(sentence, head, family, families)
        orders[head] = _markers_first(sentence, head, family, families)
    return parse.linearised(orders)


def _adjuncts_after_verb(sentence: Sentence, verb: int, family: list[int]) -> list[int]:
    """Prepositional, localiser and temporal phrases follow the verb and its objects, unless a comma sets them off."""
    labels = sentence.parses[0].labels
    pause = max((word for word in family if word < verb and sentence.words[word] in ",:;"), default=-1)
    moved = [word for word in family if pause < word < verb and labels[word] in _VERB_ADJUNCTS]
    kept = [word for word in family if word not in moved]
    place = kept.index(verb) + 1
    while place < len(kept) and labels[kept[place]] in _STAYS_WITH_VERB:
        place += 1
    return kept[:place] + moved[::-1] + kept[place:]


def _modifiers_after_noun(
    sentence: Sentence, noun: int, family: list[int], families: dict[int, list[int]]
) -> list[int]:
    """Relative clauses and phrases with 的 follow their noun."""
    moved = [word for word in family if word < noun and _is_postposed(sentence, word, families)]
    kept = [word for word in family if word not in moved]
    place = kept.index(noun) + 1
    return kept[:place] + moved[::-1] + kept[place:]


def _is_postposed(sentence: Sentence, word: int, families: dict[int, list[int]]) -> bool:
    """Whether a modifier ends in 的 and is more than what English puts in front: a pronoun, a name or an adjective."""
    family = families.get(word, [word])
    if sentence.words[family[-1]] not in _RELATIVE_MARKERS or family[-1] == word:
        return False
    tag = sentence.tags[word]
    return tag in {"VV", "VC", "VE", "NN"} or any(sentence.tags[member] in {"P", "LC"} for member in family)


def _markers_first(sentence: Sentence, head: int, family: list[int], families: dict[int, list[int]]) -> list[int]:
    """The 的 of a moved modifier opens it, as "that" or "of" does. A localiser comes before its phrase."""
    parse = sentence.parses[0]
    governor = parse.heads[head]
    is_moved = head < governor and sentence.tags[governor] in _NOUN_TAGS and _is_postposed(sentence, head, families)
    marker = [families[head][-1]] if is_moved else []
    localisers = [word for word in family if word > head and sentence.tags[word] == "LC" and word not in marker]
    prepositions = [word for word in family[:1] if localisers and word != head and sentence.tags[word] == "P"]
    front = marker + prepositions + localisers
    return front + [word for word in family if word not in front]
