"""The features of each recipe, and the weights from which tuning starts. Probabilities are in log10."""

from collections.abc import Sequence

from syscomb.smt.recipes import EngineRecipe

FIRST_PASS = "first-pass"  # the decoder's score, as a feature of rescoring

_TABLE = {"forward": 0.25, "backward": 0.2, "rarity": -0.45, "lexical-forward": 0.2, "lexical-backward": 0.18}
_OPTIONS = {
    "words": 0.9,
    "rules": -0.1,
    "unknown": 0.0,
    "number": -0.5,
    "name": -0.5,
    "guess": -2.0,
    "copied": 0.0,
    "dropped": -2.0,
}
_SEARCH = {
    "beam": {"distortion": -0.15},
    "cubes": {"distortion": -0.15},
    "hierarchical": {"gaps": -0.1, "glue": 0.0},
    "blocks": {"swaps": -0.2, "block-order": 0.5},
    "treelets": {"template": 0.2, "order": 0.3, "parse": 0.1},
}
_CLASS_LM = 0.2
_RESCORING = {
    "nrc": [
        *(f"{model}-{direction}" for model in ("ibm1", "ibm2", "hmm") for direction in ("forward", "backward")),
        *("word-posterior", "phrase-posterior", "length-posterior", "reversed-lm", "cache-lm", "mismatch"),
    ],
    "sri": ["count-lm", "class-lm", "syntax-lm"],
}


def start_weights(recipe: EngineRecipe, table_features: Sequence[str], lms: Sequence[str]) -> dict[str, float]:
    """In the order of the columns: the table's features first, and the language models' last."""
    kinds = [name.rstrip("-0123456789") for name in table_features]
    weights = {name: _TABLE[kind] / kinds.count(kind) for name, kind in zip(table_features, kinds, strict=True)}
    weights |= _OPTIONS | _SEARCH[recipe.search] | ({"input-order": 0.3} if recipe.preorderings else {})
    return weights | {name: _CLASS_LM if name == "class-lm" else 1 / (len(lms) - recipe.class_lm) for name in lms}


def start_rescoring_weights(rescorer: str) -> dict[str, float]:
    return {FIRST_PASS: 1.0, "words": 0.0} | dict.fromkeys(_RESCORING[rescorer], 0.0)
