"""The 2008 experiment from end to end: train eight engines, combine their n-best lists, and print the tables.

To combine again with the engines' outputs as they are, delete WORK/profiles and WORK/combined.
"""

import json
from itertools import combinations
from statistics import mean

from benchmarks.smt.setup import Bench, bleu, print_table, reference_files, repeated
from benchmarks.suites import load_half, with_interval
from syscomb.core.files import read_lines
from syscomb.smt.recipes import RECIPES
from syscomb.smt.translator import CASE_FILE
from syscomb.tuning import metrics
from syscomb.tuning.statistics import References

# Name: the sets that it is tuned on, and further options of `tune`.
SYSTEMS = {
    "news": (["news"], []),
    "mixed": (["news", "mixed"], []),
    "free-news": (["news"], ["--mixing=free"]),
    "free-mixed": (["news", "mixed"], ["--mixing=free"]),
    "paper-news": (["news"], ["--paper"]),
    "paper-mixed": (["news", "mixed"], ["--paper"]),
}


def joined(path, files):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"".join(file.read_bytes() for file in files))
    return path


def tuning_files(bench, parts):
    """The arguments that give `tune` these sets as one, with as many references as every set has."""
    folder = bench.work / f"tuning-{'-'.join(parts)}"
    lists = [joined(folder / f"{name}.jsonl", [bench.lists(name, part) for part in parts]) for name in RECIPES]
    references = zip(*(reference_files(bench.sets[part]) for part in parts), strict=False)
    return [*lists, *repeated("--ref", [joined(folder / files[0].name, files) for files in references])]


def engine_rows(bench):
    test, rows = bench.sets["test"], []
    for name in RECIPES:
        texts = bench.best_texts(name)
        cost = json.loads(bench.lists(name, "test").with_suffix(".cost").read_text())
        speed, memory = round(len(texts) / cost["seconds"]), round(cost["megabytes"])
        rows.append([name, bleu(texts, test), bleu(texts, test, lowercase=True), speed, memory])
    return rows


def print_likeness(bench):
    """How much there is to gain: engines that agree with each other make the same mistakes."""
    texts = [bench.best_texts(name) for name in RECIPES]
    lines = range(len(texts[0]))
    scorers = [References([[line] for line in own]) for own in texts]
    mutual = [
        metrics.bleu(scorers[other].bleu(lines, texts[one]).sum(axis=0))
        for one, other in combinations(range(len(texts)), 2)
    ]
    print_table(
        ["BLEU of one engine against another: least", "Mean", "Most"], [[min(mutual), mean(mutual), max(mutual)]]
    )


def main():
    bench = Bench(__doc__, systems={"nargs": "*", "default": list(SYSTEMS), "choices": list(SYSTEMS)})
    bench.train(list(RECIPES))
    engines = engine_rows(bench)
    print_table(["Engine", "Cased BLEU", "Uncased", "Sentences/s", "MB"], engines)
    print_likeness(bench)
    half = load_half(bench.sets["test"])
    best = half.bleu_draws(bench.best_texts(max(engines, key=lambda row: row[1])[0]))
    best_uncased = max(row[2] for row in engines)

    parallel = bench.made(bench.work / "parallel.arpa", "lm", "train", *bench.targets, "--order=3")
    case = bench.models / "shared" / CASE_FILE  # the engines' own, so that no gain comes from a better one
    models = *repeated("--lm", [parallel, bench.lm]), f"--case-model={case}"
    test, rows = [bench.lists(name, "test") for name in RECIPES], []
    for name in bench.arguments.systems:
        parts, options = SYSTEMS[name]
        tuning = tuning_files(bench, parts)
        profile = bench.made(bench.work / "profiles" / f"{name}.json", "tune", *tuning, *models, *options)
        for length in "adapt-length", "no-adapt-length":
            output = bench.work / "combined" / f"{name}-{length}.txt"
            texts = list(
                read_lines(bench.made(output, "combine", *test, "--profile", profile, f"--{length}", "--jobs=1"))
            )
            cased, uncased = half.bleu_draws(texts), bleu(texts, bench.sets["test"], lowercase=True)
            gains = with_interval(cased / best - 1, "+.1%"), f"{uncased / best_uncased - 1:+.1%}"
            rows.append([name, length, cased[0], gains[0], uncased, gains[1]])
    print_table(
        ["Combination", "Length", "Cased BLEU", "Over the best engine", "Uncased", "Over the best engine"], rows
    )


if __name__ == "__main__":
    main()
