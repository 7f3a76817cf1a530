"""Plain words for the names that results and profiles use."""

_RUNS = "single words", "word pairs", "runs of three words", "runs of four words"
_FEATURES = {
    **{f"agreement_{order}": f"agreement on {runs}" for order, runs in enumerate(_RUNS, 1)},
    **{f"unseen_{order}": f"{runs} that no engine wrote" for order, runs in enumerate(_RUNS, 1)},
    "words": "number of words",
    "content_words": "number of content words",
    "splices": "changes of engine",
    "length_gap": "distance from the usual length",
    "score": "its own score",
    "engine": "trust in its engine",
    "lm": "language model",
    "unknown": "words unknown to",
}
_SET_ASIDE = {
    "blank": "it gave an empty text",
    "error": "it failed",
    "no_answer": "it did not answer in time",
    "loop": "it repeats itself",
    "too_long": "far longer than the others",
    "too_short": "far shorter than the others",
    "unlike_others": "unlike all the others",
    "chatter": "it has a remark that the others lack",
    "no_weight": "tuning dropped it",
    "too_many": "there are too many engines",
    "nothing_to_translate": "there is nothing to translate",
}


def feature_label(name: str) -> str:
    kind, colon, owner = name.partition(":")
    return _FEATURES.get(kind, kind.replace("_", " ")) + colon + owner


def set_aside_label(reason: str) -> str:
    return _SET_ASIDE.get(reason) or f"it fails the check on {reason.replace('_', ' ')}"
