"""What each engine's own part adds: the engine as it is, against one without that part, tuned again.

Also each engine's speed with the parser left out, and a word-for-word translation with the same lexicon.
"""

import json
import time
from dataclasses import replace

import numpy as np

from benchmarks.smt.setup import PARSER, Bench, bleu, print_table
from syscomb.core.files import read_lines
from syscomb.smt.align.aligner import pair_words
from syscomb.smt.engine import TrainedEngine
from syscomb.smt.parts import Shelf, SourceParts, View
from syscomb.smt.recipes import RECIPES
from syscomb.smt.source.parse_cache import analyse_once
from syscomb.smt.source.pieces import HAN
from syscomb.smt.target.text import detokenise
from syscomb.smt.translator import load_translator
from syscomb.smt.tuning import tune

# Recipe, what is switched off, how, and whether the features change, so that the weights need tuning again.
ABLATIONS = [
    ("msr-phrase", "future distortion estimate", {"future_distortion": False}, False),
    ("msr-phrase", "early pruning", {"early_pruning": False}, False),
    ("msr-phrase", "datelines", {"datelines": False}, False),
    ("msr-reorder", "reordering rules", {"reordering_rules": False}, True),
    ("msra-preorder", "reordered inputs", {"preorderings": 0}, True),
    ("msra-preorder", "name and number rules", {"rules": False}, False),
    ("nrc", "rescoring", {"rescorer": None}, False),
    (
        "nrc",
        "rescoring, mixture LM and IBM 2 table",
        {"rescorer": None, "mixture_lm": False, "aligners": ("hmm",)},
        True,
    ),
    ("msra-hiero", "rules with gaps", {"gaps": False}, True),
    ("msra-btg", "maximum-entropy order", {"order_model": False}, True),
    ("sri", "rescoring", {"rescorer": None}, False),
    ("msr-treelet", "templates and order model", {"order_model": False}, False),
    ("msr-treelet", "all parses but one", {"parses": 1}, False),
]
RETUNING_ROUNDS = (4, 0.1), (4, 0.08), (2, 0.05)  # from the whole engine's weights


def quiet(*_):
    pass


def word_for_word(shelf, recipe, sentences):
    """Each word's likeliest translation in both directions together, in source order."""
    parts = SourceParts(shelf, View(recipe.min_count, recipe.reordering_rules))
    order = np.argsort(parts.alignment.probabilities.prod(axis=0))
    best = {
        parts.bitext.source_words[source]: shelf.target.words[target]
        for source, target in zip(*pair_words(parts.alignment.pairs[order]), strict=True)
    }
    keys = (parts.splitter.split(sentence).keys for sentence in sentences)
    return [detokenise([best.get(key, key) for key in row if key in best or not HAN.match(key)]) for row in keys]


def main():
    bench = Bench(__doc__, recipes={"nargs": "+", "default": list(RECIPES)})
    bench.train(bench.arguments.recipes)
    test, shelf = bench.sets["test"], Shelf(bench.models, bench.inputs())
    path = bench.work / "ablations.json"
    results = json.loads(path.read_text()) if path.exists() else {}

    def sentences(recipe):
        return list(
            analyse_once(list(read_lines(test / "source.txt")), PARSER, recipe.parses, shelf.folder / "parses", quiet)
        )

    def measure(name, part, changes, retune):
        if f"{name} {part}" not in results:
            whole = load_translator(bench.models / name, warm=False).engine
            engine = TrainedEngine(replace(whole.recipe, **changes), shelf)
            engine.weights = {feature: whole.weights.get(feature, start) for feature, start in engine.weights.items()}
            engine.rescoring_weights = whole.rescoring_weights if engine.recipe.rescorer else {}
            if retune:
                dev = shelf.inputs.dev.sentences(engine.recipe.parses, shelf.folder / "parses", quiet)
                tune(engine, dev, shelf.inputs.dev_refs, quiet, RETUNING_ROUNDS)
            parsed = sentences(engine.recipe)
            list(engine.translate(parsed[:1], 1))
            start = time.process_time()
            texts = [found.texts[0] for found in engine.translate(parsed, 1)]
            results[f"{name} {part}"] = (
                bleu(texts, test, lowercase=True),
                round(len(texts) / (time.process_time() - start)),
            )
            path.write_text(json.dumps(results))
        return results[f"{name} {part}"]

    rows = []
    for name, part, changes, retune in ABLATIONS:
        if name in bench.arguments.recipes:
            (on, on_speed), (off, off_speed) = measure(name, "", {}, False), measure(name, part, changes, retune)
            rows.append([name, part, on, off, f"{on - off:+.2f}", on_speed, off_speed])
    print_table(["Recipe", "Part", "Uncased BLEU on", "Off", "Adds", "Sentences/s on", "Off"], rows)
    plain = sentences(RECIPES["msr-phrase"])
    rows = [
        [name, bleu(word_for_word(shelf, RECIPES[name], plain), test, lowercase=True)]
        for name in bench.arguments.recipes
    ]
    print_table(["Recipe", "Uncased BLEU word for word"], rows)


if __name__ == "__main__":
    main()
